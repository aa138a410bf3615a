package dev.postern.forge.github;

import com.fasterxml.jackson.databind.JsonNode;
import dev.postern.common.RunFailure;
import dev.postern.forge.HeadAndBase;
import dev.postern.forge.PullRequestContent;
import dev.postern.forge.http.ForgeResponse;
import dev.postern.forge.http.Retries;
import dev.postern.forge.rest.RestApi;
import dev.postern.forge.rest.RestForge;
import dev.postern.forge.rest.RestLabels;
import dev.postern.protocol.plan.Author;
import dev.postern.protocol.plan.InputPlan;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

final class GitHubForge extends RestForge {
    /** For a moment after a push, the API may not know the new commits. */
    private static final Duration PUSH_VISIBLE_WITHIN = Duration.ofSeconds(30);

    private static final String MAINTAINER_CAN_MODIFY = "maintainer_can_modify";

    private final boolean isApp;

    /** @param isApp whether the credential is the token of an App's installation */
    GitHubForge(RestApi api, boolean isApp) {
        super(api, new RestLabels(api));
        this.isApp = isApp;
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
                repository.path("id").asText(),
                repository.path("full_name").asText(),
                repository.path("archived").asBoolean(),
                false,
                repository.path("has_pull_requests").asBoolean(true),
                false,
                repository
                        .at(repository.path("fork").asBoolean() ? "/source/full_name" : "/full_name")
                        .textValue());
    }

    @Override
    public Protection protection(String branch) throws RunFailure {
        return new GitHubRulesets(api, isApp).protection(branch);
    }

    @Override
    public void setDraft(long number, boolean draft) throws RunFailure {
        String failure = "could not mark the pull request as " + (draft ? "a draft" : "ready for review");
        JsonNode pull = api.get("/pulls/" + number).expect(failure);
        if (pull.path("draft").asBoolean() != draft) {
            new GitHubGraphQl(api)
                    .send(
                            "mutation($id: ID!) { %s(input: { pullRequestId: $id }) { clientMutationId } }"
                                    .formatted(draft ? "convertPullRequestToDraft" : "markPullRequestReadyForReview"),
                            Map.of("id", pull.path("node_id").asText()),
                            failure);
        }
    }

    /** GitHub signs only if the request names no author, committer or signature. */
    @Override
    public SignedCommit createSignedCommit(String message, String tree, List<String> parents) throws RunFailure {
        JsonNode commit = api.post("/git/commits", Map.of("message", message, "tree", tree, "parents", parents))
                .expect("GitHub could not create the commit to sign");
        if (!commit.at("/verification/verified").asBoolean()) {
            throw new RunFailure("GitHub did not sign the commit ("
                    + commit.at("/verification/reason").asText()
                    + "): signWithApp needs the token of an App's installation");
        }
        return new SignedCommit(
                commit.path("sha").asText(),
                new Author(
                        commit.at("/author/name").asText(),
                        commit.at("/author/email").asText()));
    }

    @Override
    protected ForgeResponse requestOpen(HeadAndBase headAndBase, PullRequestContent content) throws RunFailure {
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
            // This takes write access to the fork, which an App's token for the target lacks.
            fields.put(MAINTAINER_CAN_MODIFY, !isApp);
        }
        ForgeResponse response = postOncePushIsVisible(fields);
        if (response.status() == 422 && response.body().contains("fork_collab")) {
            fields.put(MAINTAINER_CAN_MODIFY, false);
            return postOncePushIsVisible(fields);
        }
        return response;
    }

    private static final class PushNotVisible extends RunFailure {
        private PushNotVisible(String reason) {
            super(reason);
        }
    }

    private ForgeResponse postOncePushIsVisible(Map<String, Object> fields) throws RunFailure {
        return new Retries(Instant.now().plus(PUSH_VISIBLE_WITHIN), _ -> {})
                .get(PushNotVisible.class::isInstance, () -> {
                    ForgeResponse response = api.post("/pulls", fields);
                    if (response.status() == 422 && response.explanation().contains("No commits between")) {
                        throw new PushNotVisible(response.failure("could not open a pull request on " + api.repo())
                                .explanation());
                    }
                    return response;
                });
    }

    @Override
    protected boolean isAlreadyOpenError(ForgeResponse response) {
        return response.status() == 422 && response.explanation().contains("A pull request already exists");
    }

    @Override
    public String saveAttachment(InputPlan.Attachment attachment, Path file, long maxBytes) throws RunFailure {
        return new GitHubAttachments(api).save(attachment, file, maxBytes);
    }
}
