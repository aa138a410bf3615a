package dev.postern.forge.gitea;

import com.fasterxml.jackson.databind.JsonNode;
import dev.postern.common.RunFailure;
import dev.postern.forge.HeadAndBase;
import dev.postern.forge.PullRequestContent;
import dev.postern.forge.http.ForgeRequest;
import dev.postern.forge.http.ForgeResponse;
import dev.postern.forge.rest.RestApi;
import dev.postern.forge.rest.RestForge;
import dev.postern.protocol.plan.InputPlan;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

final class GiteaForge extends RestForge {
    private static final String DRAFT_PREFIX = "WIP: ";

    GiteaForge(RestApi api) {
        super(api, new GiteaLabels(api));
    }

    /** Gitea has no filter by head, and {@code pulls/{base}/{head}} may return a closed pull request, so this reads the list. */
    @Override
    protected List<JsonNode> listOpen(HeadAndBase headAndBase) throws RunFailure {
        return listPulls("open", baseFilter(headAndBase.branches().base()), pull -> matches(pull, headAndBase));
    }

    @Override
    protected List<JsonNode> listClosed(HeadAndBase headAndBase, Instant since) throws RunFailure {
        return listUpdatedSince(headAndBase, "closed", since);
    }

    @Override
    protected String recentlyUpdatedQuery(String base) {
        return "sort=recentupdate&" + baseFilter(base);
    }

    private static String baseFilter(String base) {
        return "base_branch=" + RestApi.encode(base);
    }

    /** Gitea forgets the name of a head branch that is deleted after its merge. */
    @Override
    protected boolean hasLostHeadName(JsonNode pull) {
        return pull.path("merged").asBoolean() && headBranch(pull).startsWith("refs/pull/");
    }

    /** Gitea names only a fork's direct parent, so the root of a fork of a fork is unknown. */
    @Override
    protected RepoState repoState(JsonNode repository) {
        JsonNode top = repository.path("fork").asBoolean() ? repository.path("parent") : repository;
        return new RepoState(
                repository.path("id").asText(),
                repository.path("full_name").asText(),
                repository.path("archived").asBoolean(),
                repository.path("mirror").asBoolean(),
                repository.path("has_pull_requests").asBoolean(true),
                !repository.at("/permissions/push").asBoolean(true),
                top.path("fork").asBoolean() ? null : top.path("full_name").textValue());
    }

    /** Only an administrator of the repository can read the rules. They are listed by priority, and the first that matches applies. */
    @Override
    public Protection protection(String branch) throws RunFailure {
        Optional<JsonNode> rules = api.getIfVisible("/branch_protections");
        if (rules.isEmpty()) {
            return new Protection(
                    null, null, null, "Gitea shows the rules for branches only to an administrator of the repository");
        }
        JsonNode rule = rules.get()
                .valueStream()
                .filter(candidate -> ruleMatches(candidate.path("rule_name").asText(), branch))
                .findFirst()
                .orElse(null);
        if (rule == null) {
            return Protection.NONE;
        }
        String name = rule.path("rule_name").asText();
        if (rule.path("require_signed_commits").asBoolean()) {
            return new Protection(name, name, name, null);
        }
        Protection uncertain =
                new Protection(null, null, null, "the rule " + name + " applies to the branch, and may refuse a push");
        if (!rule.path("unprotected_file_patterns").asText().isBlank()) {
            return uncertain;
        }
        boolean nobodyMayPush = !rule.path("enable_push").asBoolean(true)
                || (rule.path("enable_push_whitelist").asBoolean()
                        && rule.path("push_whitelist_usernames").isEmpty()
                        && rule.path("push_whitelist_teams").isEmpty());
        if (nobodyMayPush) {
            return new Protection(name, name, null, null);
        }
        // Gitea applies the list of those who may push to the credential, but only for a branch that exists.
        boolean mayUpdate = api.getIfVisible("/branches/" + RestApi.encodeBranch(branch))
                .map(found -> found.path("user_can_push").asBoolean(true))
                .orElse(true);
        return mayUpdate ? uncertain : new Protection(null, name, null, null);
    }

    /** A plain name ignores letter case. Gitea's globs have the JDK's syntax, and it treats an invalid one as a plain name. */
    private static boolean ruleMatches(String ruleName, String branch) {
        if (!ruleName.matches(".*[*?\\[\\]{}\\\\].*")) {
            return ruleName.equalsIgnoreCase(branch);
        }
        try {
            return FileSystems.getDefault().getPathMatcher("glob:" + ruleName).matches(Path.of(branch));
        } catch (IllegalArgumentException _) {
            return ruleName.equals(branch);
        }
    }

    /** Gitea lets every reader start a push, because a push can also open a pull request. */
    @Override
    public boolean hasPushPermission() throws RunFailure {
        return api.get("")
                .expect("could not read the repository")
                .at("/permissions/push")
                .asBoolean();
    }

    @Override
    public void setDraft(long number, boolean draft) throws RunFailure {
        String failure = "could not mark the pull request as " + (draft ? "a draft" : "ready for review");
        String title = api.get("/pulls/" + number).expect(failure).path("title").asText();
        if (title.startsWith(DRAFT_PREFIX) != draft) {
            String changed = draft ? DRAFT_PREFIX + title : title.substring(DRAFT_PREFIX.length());
            api.send(ForgeRequest.patch(api.url("/pulls/" + number), Map.of("title", changed)))
                    .expect(failure);
        }
    }

    @Override
    protected ForgeResponse requestOpen(HeadAndBase headAndBase, PullRequestContent content) throws RunFailure {
        String title = (content.draft() ? DRAFT_PREFIX : "") + content.title();
        return api.post(
                "/pulls",
                Map.of(
                        "title",
                        title,
                        "body",
                        content.body(),
                        "head",
                        headParameter(headAndBase),
                        "base",
                        headAndBase.branches().base()));
    }

    @Override
    protected boolean isAlreadyOpenError(ForgeResponse response) {
        return response.status() == 409;
    }

    @Override
    public String saveAttachment(InputPlan.Attachment attachment, Path file, long maxBytes) throws RunFailure {
        return new GiteaAttachments(api).save(attachment, file, maxBytes);
    }
}
