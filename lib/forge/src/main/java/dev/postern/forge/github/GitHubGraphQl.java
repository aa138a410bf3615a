package dev.postern.forge.github;

import com.fasterxml.jackson.databind.JsonNode;
import dev.postern.common.RunFailure;
import dev.postern.forge.http.ForgeRequest;
import dev.postern.forge.http.ForgeResponse;
import dev.postern.forge.rest.RestApi;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** GitHub's GraphQL API, for what its REST API cannot do. */
record GitHubGraphQl(RestApi api) {
    /** Returns the response's {@code data}, in which an object that was not found is null. */
    JsonNode send(String query, Map<String, Object> variables, String failure) throws RunFailure {
        return send(
                query, variables, failure, error -> error.path("type").asText().equals("NOT_FOUND"));
    }

    /** Any error that concerns one field only makes that field null. */
    JsonNode sendForMany(String query, Map<String, Object> variables, String failure) throws RunFailure {
        return send(query, variables, failure, error -> error.has("path") && error.has("type"));
    }

    private JsonNode send(String query, Map<String, Object> variables, String failure, Predicate<JsonNode> isTolerated)
            throws RunFailure {
        URI endpoint = URI.create(api.apiUrl().toString().replaceFirst("/v3$", "") + "/graphql");
        ForgeResponse response = api.send(ForgeRequest.post(endpoint, Map.of("query", query, "variables", variables)));
        JsonNode answer = response.expect(failure);
        List<String> errors = answer.path("errors")
                .valueStream()
                .filter(isTolerated.negate())
                .map(error -> error.path("type").asText())
                .toList();
        if (!errors.isEmpty()) {
            // GraphQL reports every error with status 200, even a rate limit.
            int status = errors.stream().anyMatch(type -> type.startsWith("RATE_LIMIT")) ? 429 : response.status();
            throw new ForgeResponse(response.url(), status, response.headers(), response.body()).failure(failure);
        }
        return answer.path("data");
    }
}
