package dev.postern.forge.github;

import com.fasterxml.jackson.databind.JsonNode;
import dev.postern.forge.auth.Credential;
import dev.postern.forge.http.ForgeRequest;
import dev.postern.forge.rest.RestDialect;
import java.net.URI;

final class GitHubDialect implements RestDialect {
    private static final int PAGE_SIZE = 100;

    static ForgeRequest withApiVersion(ForgeRequest request) {
        return request.with("Accept", request.headers().getOrDefault("Accept", "application/vnd.github+json"))
                .with("X-GitHub-Api-Version", "2022-11-28");
    }

    /** Any address that no other kind of forge recognizes is taken for GitHub's, so a mistyped one ends up here. */
    @Override
    public String describeApi(URI apiUrl) {
        return apiUrl + ", which is treated as GitHub's API; Gitea's ends in /api/v1";
    }

    @Override
    public ForgeRequest authorize(ForgeRequest request, Credential credential) {
        return withApiVersion(request).authorized(credential.bearer());
    }

    @Override
    public String pageQuery(int number) {
        return "per_page=" + PAGE_SIZE + "&page=" + number;
    }

    @Override
    public boolean isLastPage(JsonNode page) {
        return page.size() < PAGE_SIZE;
    }
}
