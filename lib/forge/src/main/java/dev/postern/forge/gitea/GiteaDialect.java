package dev.postern.forge.gitea;

import com.fasterxml.jackson.databind.JsonNode;
import dev.postern.forge.auth.Credential;
import dev.postern.forge.http.ForgeRequest;
import dev.postern.forge.rest.RestDialect;

final class GiteaDialect implements RestDialect {
    /** Uses basic authentication, because a broker may hand out a password and not a token. */
    @Override
    public ForgeRequest authorize(ForgeRequest request, Credential credential) {
        return request.authorized(credential.basic()).with("Accept", "application/json");
    }

    @Override
    public String pageQuery(int number) {
        return "limit=50&page=" + number;
    }

    /** A server may be configured for smaller pages than were asked for, so a short page proves nothing. */
    @Override
    public boolean isLastPage(JsonNode page) {
        return false;
    }
}
