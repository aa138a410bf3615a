package dev.postern.courier.publish;

import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.courier.CourierFixture;
import dev.postern.kit.GitHttp;
import dev.postern.kit.Server;
import dev.postern.kit.github.GitHubApps;
import dev.postern.protocol.event.Event;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Deliveries with an App, whose tokens GitHub treats differently from a user's. */
class GitHubAppTest extends CourierFixture {
    @BeforeEach
    void useApp() throws IOException {
        run.useApp();
    }

    private void grantAlso(Map<String, String> more) {
        Map<String, String> permissions = new HashMap<>(Map.of("contents", "write", "pull_requests", "write"));
        permissions.putAll(more);
        github.apps().setInstallationPermissions(permissions);
    }

    private Event.Delivery deliverAfterTheBaseChangesAWorkflow() throws IOException {
        run.init();
        run.agent(COMMIT);
        pushTo("main", "put .github/workflows/ci.yml new; commit");
        return run.deliver();
    }

    @ParameterizedTest
    @ValueSource(ints = {401, 403, 404})
    void aNewTokenThatIsRefusedAtFirstIsKeptAndTriedAgain(int status) throws IOException {
        github.apps().refuseNewTokens(2, status);

        assertThat(run.run(COMMIT).url()).isNotNull();

        assertThat(github.apps().grants()).hasSize(2);
    }

    @Test
    void gitItselfIsTriedAgainWithANewToken() throws IOException {
        interceptOnce(
                request -> request.method().equals("POST")
                        && request.uri().getPath().endsWith("upload-pack"),
                (_, _) -> Server.Response.text(404, "text/plain", "Repository not found."));

        assertThat(run.init().reason()).isNull();
    }

    @Test
    void aBaseThatChangedAWorkflowIsPushedToWithThatPermission() throws IOException {
        grantAlso(Map.of("workflows", "write"));

        assertThat(deliverAfterTheBaseChangesAWorkflow().url()).isNotNull();

        assertThat(github.apps().grants())
                .map(grant -> grant.permissions().containsKey("workflows"))
                .containsExactly(false, false, true);
        assertThat(github.apps().grants()).allMatch(GitHubApps.Grant::revoked);
    }

    @Test
    void withoutThatPermissionTheFailureNamesTheBase() throws IOException {
        assertFailedAndUntouched(
                deliverAfterTheBaseChangesAWorkflow(),
                "without `workflows` permission",
                "if the base has changed a workflow");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Unable to determine if workflow can be created or updated due to timeout; `workflows` scope may be required.",
                "Internal Server Error"
            })
    void aPushThatGitHubCouldNotJudgeIsTriedAgain(String reason) throws IOException {
        AtomicInteger pushes = new AtomicInteger();
        github.intercept((request, next) ->
                request.uri().getPath().endsWith("/git-receive-pack") && pushes.incrementAndGet() <= 2
                        ? GitHttp.rejection(request, reason)
                        : next.handle(request));

        assertThat(run.run(COMMIT).url()).isNotNull();
        assertThat(pushes).hasValue(3);
    }

    @Test
    void aPullRequestFromAForkDoesNotInviteMaintainers() throws IOException {
        github.repositories().fork("acme/app", "bot/fork");
        run.url = github.cloneUrl("bot/fork");

        assertThat(run.run(COMMIT).url()).endsWith("/acme/app/pull/1");
    }

    @Test
    void aPrivateForkOfTheSameOwnerIsReadableForThePullRequest() throws IOException {
        github.repositories().fork("acme/app", "acme/fork");
        github.repositories().set("acme/fork", "private", true);
        run.url = github.cloneUrl("acme/fork");

        assertThat(run.run(COMMIT).url()).endsWith("/acme/app/pull/1");
    }

    @Test
    void aNewLabelAndATeamGetTheirPermissions() throws IOException {
        grantAlso(Map.of("issues", "write", "members", "read"));
        run.labels = List.of("new");
        run.reviewers = List.of("acme/team");

        assertThat(run.run(COMMIT).reason()).isNull();

        assertThat(github.issues().labelsOf(1)).containsExactly("new");
        assertThat(github.pulls().reviewers()).containsExactly("team");
    }

    @Test
    void withoutThemTheOtherLabelsAndReviewersAreStillAdded() throws IOException {
        github.issues().createLabel("known");
        run.labels = List.of("new", "known");
        run.reviewers = List.of("acme/team", "ann");

        Event.Delivery event = run.run(COMMIT);

        assertThat(event.url()).isNotNull();
        assertThat(event.reason())
                .contains("labels [new]", "let the credential write issues", "review from acme/team", "members");
        assertThat(github.issues().labelsOf(1)).containsExactly("known");
        assertThat(github.pulls().reviewers()).containsExactly("ann");
    }
}
