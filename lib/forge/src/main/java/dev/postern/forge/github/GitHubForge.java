package dev.postern.forge.github;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.postern.common.RunFailure;
import dev.postern.forge.HeadAndBase;
import dev.postern.forge.PullRequestContent;
import dev.postern.forge.auth.Credential;
import dev.postern.forge.http.ForgeResponse;
import dev.postern.forge.rest.RestApi;
import dev.postern.forge.rest.RestForge;
import dev.postern.forge.rest.RestLabels;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

final class GitHubForge extends RestForge {
    private final Credential credential;

    GitHubForge(RestApi api, Credential credential) {
        super(api, new RestLabels(api));
        this.credential = credential;
    }

    @Override
    protected List<JsonNode> listOpen(HeadAndBase headAndBase) throws RunFailure {
        return fromHead(headAndBase, "open");
    }

    @Override
    protected List<JsonNode> listClosed(HeadAndBase headAndBase, Instant since) throws RunFailure {
        return fromHead(headAndBase, "closed");
    }

    private List<JsonNode> fromHead(HeadAndBase headAndBase, String state) throws RunFailure {
        // GitHub ignores a head filter that names no owner.
        String query = "head=" + RestApi.encode(headWithOwner(headAndBase)) + "&base="
                + RestApi.encode(headAndBase.branches().base());
        return listPulls(state, query, _ -> true);
    }

    @Override
    protected String recentlyUpdatedQuery(String base) {
        return "sort=updated&direction=desc&base=" + RestApi.encode(base);
    }

    /** The field {@code permissions} describes the user and not the token, so it cannot tell whether a push is allowed. */
    @Override
    protected RepoState repoState(JsonNode repository) {
        return new RepoState(
                repository.path("archived").asBoolean(),
                false,
                repository.path("has_pull_requests").asBoolean(true),
                false,
                repository
                        .at(repository.path("fork").asBoolean() ? "/source/full_name" : "/full_name")
                        .textValue());
    }

    /** Reads only rulesets, because classic branch protection is visible only to administrators. */
    @Override
    public Protection protection(String branch) throws RunFailure {
        // GitHub documents the bypass field only for users, so it is not trusted for an App's token.
        if (credential.password().startsWith("ghs_")) {
            return Protection.NONE;
        }
        JsonNode rules = api.getIfVisible(api.page("/rules/branches/" + RestApi.encodeBranch(branch), 1))
                .orElseGet(MissingNode::getInstance);
        return new Protection(
                blockingRuleset(rules, Set.of("creation")), blockingRuleset(rules, Set.of("update", "pull_request")));
    }

    /** Returns the name of a ruleset that has a rule of one of these types and that the credential cannot bypass. */
    private @Nullable String blockingRuleset(JsonNode rules, Set<String> types) throws RunFailure {
        for (JsonNode rule : rules) {
            if (types.contains(rule.path("type").asText())) {
                JsonNode ruleset = api.getIfVisible(
                                "/rulesets/" + rule.path("ruleset_id").asLong())
                        .orElseGet(MissingNode::getInstance);
                if (ruleset.path("current_user_can_bypass").asText().matches("never|pull_requests_only")) {
                    return ruleset.path("name").asText();
                }
            }
        }
        return null;
    }

    @Override
    protected Map<String, Object> openRequestBody(HeadAndBase headAndBase, PullRequestContent content) {
        Map<String, Object> fields = new HashMap<>(Map.of(
                "title",
                content.title(),
                "body",
                content.body(),
                "head",
                headParameter(headAndBase),
                "base",
                headAndBase.branches().base(),
                "draft",
                content.draft()));
        if (headAndBase.fromFork()) {
            // Without this field, GitHub cannot distinguish a fork from a parent that has the same owner.
            fields.put("head_repo", headAndBase.source().toString());
        }
        return fields;
    }

    @Override
    protected boolean isAlreadyOpenError(ForgeResponse response) {
        return response.status() == 422 && response.explanation().contains("A pull request already exists");
    }
}
