package dev.postern.forge.rest;

import com.fasterxml.jackson.databind.JsonNode;
import dev.postern.forge.auth.Credential;
import dev.postern.forge.http.ForgeRequest;
import dev.postern.protocol.remote.ForgeRef;
import java.net.URI;

/** How one kind of forge addresses a repository, authenticates a request and splits a list into pages. */
public interface RestDialect {
    /** Returns the address below which the repository's resources are. For all repositories of an owner, it is the root of the API. */
    default String repoUrl(ForgeRef ref) {
        return ref.repo().standsForAll() ? ref.apiUrl().toString() : ref.apiUrl() + "/repos/" + ref.repo();
    }

    /** Names the API in a message that asks the user to check its address. */
    default String describeApi(URI apiUrl) {
        return apiUrl.toString();
    }

    /** Adds the credential, and any other header that every request needs. */
    ForgeRequest authorize(ForgeRequest request, Credential credential);

    /** Returns the query parameters that ask for this page, counted from 1, in the largest size. */
    String pageQuery(int number);

    /** Whether a page that is not empty is known to be the last, which saves asking for the next. */
    boolean isLastPage(JsonNode page);
}
