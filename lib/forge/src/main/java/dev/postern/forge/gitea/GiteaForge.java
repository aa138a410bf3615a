package dev.postern.forge.gitea;

import com.fasterxml.jackson.databind.JsonNode;
import dev.postern.common.RunFailure;
import dev.postern.forge.HeadAndBase;
import dev.postern.forge.PullRequestContent;
import dev.postern.forge.auth.Credential;
import dev.postern.forge.http.ForgeHttpClient;
import dev.postern.forge.http.ForgeRequest;
import dev.postern.forge.http.ForgeResponse;
import dev.postern.forge.rest.RestForge;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Gitea and Forgejo. */
public final class GiteaForge extends RestForge {
    private final Credential credential;

    public GiteaForge(ForgeHttpClient http, String repoUrl, Credential credential) {
        super(http, repoUrl);
        this.credential = credential;
    }

    /** There is no filter by head, and {@code pulls/{base}/{head}} may answer with a closed one, so this pages. */
    @Override
    protected List<JsonNode> listOpen(HeadAndBase headAndBase) throws RunFailure {
        return pulls(headAndBase, "open", intoBase(headAndBase), headAndBase::matches);
    }

    @Override
    protected List<JsonNode> listClosed(HeadAndBase headAndBase, Instant since) throws RunFailure {
        return changedSince(headAndBase, "closed", since);
    }

    @Override
    protected String byLatestChange(HeadAndBase headAndBase) {
        return "sort=recentupdate&" + intoBase(headAndBase);
    }

    private static String intoBase(HeadAndBase headAndBase) {
        return "base_branch=" + encode(headAndBase.branches().base());
    }

    @Override
    protected String pageSize() {
        return "limit=50";
    }

    /** Gitea names a fork's parent, and not the parent's. */
    @Override
    protected RepoState repository(JsonNode described) {
        JsonNode top = described.path("fork").asBoolean() ? described.path("parent") : described;
        return new RepoState(
                described.path("archived").asBoolean(),
                described.path("mirror").asBoolean(),
                described.path("has_pull_requests").asBoolean(true),
                !described.at("/permissions/push").asBoolean(true),
                top.path("fork").asBoolean() ? null : top.path("full_name").textValue());
    }

    /** Only an administrator of the repository can read the rules. They are listed by priority, and the first that fits applies. */
    @Override
    public Protection protection(String branch) throws RunFailure {
        Optional<JsonNode> rule = visible("/branch_protections").stream()
                .flatMap(JsonNode::valueStream)
                .filter(candidate -> fits(candidate.path("rule_name").asText(), branch))
                .findFirst();
        if (rule.isEmpty()
                || !rule.get().path("unprotected_file_patterns").asText().isBlank()) {
            return Protection.NONE;
        }
        String name = rule.get().path("rule_name").asText();
        boolean letsNoOnePush = !rule.get().path("enable_push").asBoolean(true)
                || (rule.get().path("enable_push_whitelist").asBoolean()
                        && rule.get().path("push_whitelist_usernames").isEmpty()
                        && rule.get().path("push_whitelist_teams").isEmpty());
        if (letsNoOnePush) {
            return new Protection(name, name);
        }
        // Gitea applies the list of those who may push to the credential, but only for a branch that exists.
        boolean mayMove = visible("/branches/" + branchPath(branch))
                .map(found -> found.path("user_can_push").asBoolean(true))
                .orElse(true);
        return new Protection(null, mayMove ? null : name);
    }

    /** A plain name ignores letter case. Gitea's globs are the JDK's, and it too takes a broken one as a plain name. */
    private static boolean fits(String ruleName, String branch) {
        if (!ruleName.matches(".*[*?\\[\\]{}\\\\].*")) {
            return ruleName.equalsIgnoreCase(branch);
        }
        try {
            return FileSystems.getDefault().getPathMatcher("glob:" + ruleName).matches(Path.of(branch));
        } catch (IllegalArgumentException _) {
            return ruleName.equals(branch);
        }
    }

    /** Gitea offers a push to every reader, who may open a pull request that way. */
    @Override
    public boolean letsPushThrough() throws RunFailure {
        return get("").expect("could not read the repository")
                .at("/permissions/push")
                .asBoolean();
    }

    /** Gitea passes over a name that it does not know, where GitHub creates the label. */
    @Override
    public void label(long number, List<String> labels) throws RunFailure {
        List<String> added = addLabels(number, labels).findValuesAsText("name");
        for (String name : labels) {
            if (added.stream().noneMatch(name::equalsIgnoreCase)) {
                JsonNode created = post("/labels", Map.of("name", name, "color", "#ededed"))
                        .expect("could not create the label " + name);
                addLabels(number, List.of(created.path("id").asLong()));
            }
        }
    }

    @Override
    protected ForgeRequest prepare(ForgeRequest request) {
        return authorized(request, credential);
    }

    /** Basic, because a broker may hand out a password where others give a token. */
    public static ForgeRequest authorized(ForgeRequest request, Credential credential) {
        return request.authorized(credential.basic()).with("Accept", "application/json");
    }

    @Override
    protected Map<String, Object> creation(HeadAndBase headAndBase, PullRequestContent content) {
        String title = (content.draft() ? "WIP: " : "") + content.title();
        return Map.of(
                "title",
                title,
                "body",
                content.body(),
                "head",
                headAndBase.head(),
                "base",
                headAndBase.branches().base());
    }

    @Override
    protected boolean saysAlreadyOpen(ForgeResponse response) {
        return response.status() == 409;
    }
}
