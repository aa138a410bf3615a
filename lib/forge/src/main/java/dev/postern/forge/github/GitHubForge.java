package dev.postern.forge.github;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.postern.common.RunFailure;
import dev.postern.forge.HeadAndBase;
import dev.postern.forge.PullRequestContent;
import dev.postern.forge.auth.Credential;
import dev.postern.forge.http.ForgeHttpClient;
import dev.postern.forge.http.ForgeRequest;
import dev.postern.forge.http.ForgeResponse;
import dev.postern.forge.rest.RestForge;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** GitHub and GitHub Enterprise. */
public final class GitHubForge extends RestForge {
    private final Credential credential;

    public GitHubForge(ForgeHttpClient http, String repoUrl, Credential credential) {
        super(http, repoUrl);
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
        String query = "head=" + encode(headAndBase.qualifiedHead()) + "&base="
                + encode(headAndBase.branches().base());
        return pulls(headAndBase, state, query, _ -> true);
    }

    @Override
    protected String byLatestChange(HeadAndBase headAndBase) {
        return "sort=updated&direction=desc&base="
                + encode(headAndBase.branches().base());
    }

    @Override
    protected String pageSize() {
        return "per_page=100";
    }

    /** Its {@code permissions} are the user's and not the token's, so only git's own endpoint knows who may push. */
    @Override
    protected RepoState repository(JsonNode described) {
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
    protected ForgeRequest prepare(ForgeRequest request) {
        return authorized(request, credential);
    }

    public static ForgeRequest authorized(ForgeRequest request, Credential credential) {
        return versioned(request).authorized(credential.bearer());
    }

    public static ForgeRequest versioned(ForgeRequest request) {
        return request.with("Accept", "application/vnd.github+json").with("X-GitHub-Api-Version", "2022-11-28");
    }

    @Override
    protected Map<String, Object> creation(HeadAndBase headAndBase, PullRequestContent content) {
        Map<String, Object> fields = new HashMap<>(Map.of(
                "title",
                content.title(),
                "body",
                content.body(),
                "head",
                headAndBase.head(),
                "base",
                headAndBase.branches().base(),
                "draft",
                content.draft()));
        if (headAndBase.fromFork()) {
            // Without it, a fork that has the same owner as its parent cannot be told from it.
            fields.put("head_repo", headAndBase.source().toString());
        }
        return fields;
    }

    @Override
    protected boolean saysAlreadyOpen(ForgeResponse response) {
        return response.status() == 422 && response.explanation().contains("A pull request already exists");
    }
}
