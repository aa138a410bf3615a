package dev.postern.courier.publish;

import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.common.RunFailure;
import dev.postern.common.net.NetworkSettings;
import dev.postern.courier.CourierFixture;
import dev.postern.forge.Forge;
import dev.postern.forge.HeadAndBase;
import dev.postern.forge.PullRequestContent;
import dev.postern.forge.auth.Credential;
import dev.postern.forge.http.ForgeHttpClient;
import dev.postern.forge.registry.Forges;
import dev.postern.kit.Server;
import dev.postern.kit.github.GitHubPulls;
import dev.postern.kit.github.GitHubStandIn;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the operator can learn from the forge alone, when the courier's report is lost. */
class LostReportTest extends CourierFixture {
    private final Instant started = Instant.now();

    private Forge forge() throws RunFailure {
        return Forges.forge(
                new ForgeHttpClient(NetworkSettings.DIRECT), run.targetRef(), new Credential("x", GitHubStandIn.TOKEN));
    }

    private Optional<Forge.RunPullRequest> trace(String uid) throws RunFailure {
        return forge().findPullRequestOfRun(
                        new HeadAndBase(run.target, run.target, run.branches), "ns/run", uid, started);
    }

    private GitHubPulls.Pull openPull(String body) {
        onOrigin("git branch agent/run main");
        github.pulls().add("acme/app", "acme/app", "agent/run", "main");
        github.pulls().setBody(1, body);
        return github.pulls().all().getFirst();
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 100, PullRequestContent.MAX_BODY_CHARS})
    void aRunThatAddedToAnOpenPullRequestIsFoundAlsoAfterOthersHavePushed(int bodyChars) throws Exception {
        GitHubPulls.Pull pull = openPull("x".repeat(bodyChars));

        run.run(COMMIT);

        assertThat(trace(run.uid)).contains(new Forge.RunPullRequest(pull.url(), true));
        inFreshClone("git checkout -q agent/run; put theirs x; commit; git push -q");
        github.pulls().close(1);
        assertThat(trace(run.uid)).contains(new Forge.RunPullRequest(pull.url(), true));
        assertThat(trace("an-earlier-agent-of-this-name")).isEmpty();
        assertThat(github.pulls().all().getFirst().body()).startsWith(pull.body());
    }

    @Test
    void aRejectedPushDoesNotCountAsADelivery() throws Exception {
        GitHubPulls.Pull pull = openPull("Theirs");
        run.init();
        run.agent(COMMIT);
        inFreshClone("git checkout -q agent/run; put theirs x; commit; git push -q");

        assertThat(run.deliver().reason()).contains("has moved on");
        assertThat(trace(run.uid)).contains(new Forge.RunPullRequest(pull.url(), false));
    }

    @Test
    void aPullRequestFromABranchThatInitChoseIsFoundByThePlannedName() throws Exception {
        onOrigin("git branch agent main");
        run.generatedBranch = true;

        String url = run.run(COMMIT).url();

        assertThat(trace(run.uid)).contains(new Forge.RunPullRequest(url, true));
    }

    @Test
    void anOutsidersCopyOfTheFooterIsIgnored() throws RunFailure {
        github.pulls().add("acme/app", "outsider/app", "agent/run", "main");
        github.pulls().setBody(1, PullRequestContent.footer("ns/run"));

        assertThat(trace(run.uid)).isEmpty();
    }

    @Test
    void thePushHappensEvenIfTheNoteCannotBeWritten() throws IOException {
        GitHubPulls.Pull pull = openPull("Theirs");
        github.intercept((request, next) ->
                request.uri().getPath().startsWith("/api") && !request.method().equals("GET")
                        ? Server.Response.json(403, Map.of())
                        : next.handle(request));

        assertThat(run.run(COMMIT).url()).isEqualTo(pull.url());
    }

    @ParameterizedTest
    @CsvSource({"10, PATCH", PullRequestContent.MAX_BODY_CHARS + ", POST"})
    void aNoteIsWrittenOnceForEachRun(int bodyChars, String method) throws RunFailure {
        openPull("x".repeat(bodyChars));

        for (String uid : List.of("one", "one", "two", "one")) {
            String note = "Left out by " + uid;
            forge().editDescription(1, body -> body.contains(note) ? body : body + "\n" + note, uid, note);
        }

        assertThat(github.requests())
                .filteredOn(request -> !request.method().equals("GET"))
                .map(request -> request.method() + " "
                        + request.json().path("body").asText().lines().toList().getLast())
                .containsExactly(method + " Left out by one", method + " Left out by two");
    }
}
