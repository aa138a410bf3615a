package dev.postern.forge;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.postern.protocol.RunFailure;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** GitHub and GitHub Enterprise. */
final class GitHub extends RestForge {
    private final Credential credential;

    GitHub(Http http, String repoUrl, Credential credential) {
        super(http, repoUrl);
        this.credential = credential;
    }

    @Override
    List<JsonNode> listOpen(Comparison comparison) throws RunFailure {
        return fromHead(comparison, "open");
    }

    @Override
    List<JsonNode> listClosed(Comparison comparison, Instant since) throws RunFailure {
        return fromHead(comparison, "closed");
    }

    private List<JsonNode> fromHead(Comparison comparison, String state) throws RunFailure {
        // GitHub ignores a head filter that names no owner.
        String query = "head=" + encode(comparison.qualifiedHead()) + "&base="
                + encode(comparison.branches().base());
        return pulls(comparison, state, query, _ -> true);
    }

    @Override
    String byLatestChange(Comparison comparison) {
        return "sort=updated&direction=desc&base="
                + encode(comparison.branches().base());
    }

    @Override
    String pageSize() {
        return "per_page=100";
    }

    /** Its {@code permissions} are the user's and not the token's, so only git's own endpoint knows who may push. */
    @Override
    RepoState repository(JsonNode described) {
        return new RepoState(
                described.path("archived").asBoolean(),
                false,
                described.path("has_pull_requests").asBoolean(true),
                false,
                described
                        .at(described.path("fork").asBoolean() ? "/source/full_name" : "/full_name")
                        .textValue());
    }

    /** Only rulesets: classic branch protection is shown to administrators alone. */
    @Override
    public Protection protection(String branch) throws RunFailure {
        // GitHub documents what a user may bypass, and not what an App may.
        if (credential.password().startsWith("ghs_")) {
            return Protection.NONE;
        }
        JsonNode rules = visible("/rules/branches/" + branchPath(branch) + "?" + pageSize())
                .orElseGet(MissingNode::getInstance);
        return new Protection(binding(rules, Set.of("creation")), binding(rules, Set.of("update", "pull_request")));
    }

    /** The name of a ruleset that has such a rule and that the credential cannot bypass. */
    private @Nullable String binding(JsonNode rules, Set<String> types) throws RunFailure {
        for (JsonNode rule : rules) {
            if (types.contains(rule.path("type").asText())) {
                JsonNode ruleset =
                        visible("/rulesets/" + rule.path("ruleset_id").asLong()).orElseGet(MissingNode::getInstance);
                if (ruleset.path("current_user_can_bypass").asText().matches("never|pull_requests_only")) {
                    return ruleset.path("name").asText();
                }
            }
        }
        return null;
    }

    @Override
    public void label(long number, List<String> labels) throws RunFailure {
        addLabels(number, labels);
    }

    @Override
    Request prepare(Request request) {
        return authorized(request, credential);
    }

    static Request authorized(Request request, Credential credential) {
        return versioned(request).authorized(credential.bearer());
    }

    static Request versioned(Request request) {
        return request.with("Accept", "application/vnd.github+json").with("X-GitHub-Api-Version", "2022-11-28");
    }

    @Override
    Map<String, Object> creation(Comparison comparison, Proposal proposal) {
        Map<String, Object> fields = new HashMap<>(Map.of(
                "title",
                proposal.title(),
                "body",
                proposal.body(),
                "head",
                comparison.head(),
                "base",
                comparison.branches().base(),
                "draft",
                proposal.draft()));
        if (comparison.fromFork()) {
            // Without it, a fork that has the same owner as its parent cannot be told from it.
            fields.put("head_repo", comparison.source().toString());
        }
        return fields;
    }

    @Override
    boolean saysAlreadyOpen(Reply reply) {
        return reply.status() == 422 && reply.explanation().contains("A pull request already exists");
    }
}
