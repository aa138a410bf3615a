package dev.postern.courier;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.protocol.event.AgentReply;
import dev.postern.protocol.event.Event;
import dev.postern.protocol.plan.Branches;
import dev.postern.protocol.plan.Policy;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A run on a person's pull request, and what any run reports for a spawner to post. */
class ForeignPullRequestTest extends CourierFixture {
    @BeforeEach
    void openAPersonsPullRequest() throws IOException {
        inFreshClone(
                "git push -q origin HEAD:refs/heads/release; seq 100 > big.txt; put a.txt a; commit; git push -q origin HEAD:refs/heads/feature");
        github.pulls().add("acme/app", "acme/app", "feature", "release");
        github.pulls().setBody(1, "My own words.");
        run.branches = new Branches("feature", "release");
        run.continueBranch = true;
        run.followsUp = true;
        run.foreign = true;
        run.policy = new Policy(1, 2, List.of(), List.of(), List.of());
    }

    @Test
    void itsDescriptionIsLeftAloneAndOnlyTheRunsOwnChangesCountTowardsTheSize() throws IOException {
        run.summary = "I added two lines.";

        Event.Delivery event = run.run("seq 102 > big.txt; commit");

        assertThat(event.change().commit()).isEqualTo(onOrigin("git rev-parse feature"));
        assertThat(github.pulls().all())
                .singleElement()
                .matches(pull -> pull.body().equals("My own words.") && !pull.draft());
        assertThat(github.issues().get(1).comments()).isEmpty();
    }

    @Test
    void theRunsOwnChangesAreStillLimited() throws IOException {
        assertThat(run.run("seq 103 > big.txt; commit").reason()).contains("maxLines 2", "the run's work", "3 lines");
    }

    @Test
    void theReportHasNoSecretAndOnlyAnswersToThreads() throws IOException {
        run.addRunSecret("KEY", "the-runs-own-secret");
        run.exitCode = 1;
        run.agentReply = new AgentReply(
                "a the-runs-own-secret",
                "b the-runs-own-secret",
                Map.of("1", "c the-runs-own-secret", "the-runs-own-secret", "d"));

        assertThat(run.run("commit || git commit -q --allow-empty -m None").reported())
                .isTrue();

        AgentReply reply = Event.last(run.log.toString(UTF_8), Event.Report.class)
                .orElseThrow()
                .reply();
        assertThat(reply.toString()).doesNotContain("own-secret");
        assertThat(List.of(reply.text(), reply.question(), reply.answers().get("1")))
                .map(text -> text.charAt(0))
                .containsExactly('a', 'b', 'c');
    }
}
