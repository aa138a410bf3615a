package dev.postern.operator.spawner.issues;

import static dev.postern.kit.github.GitHubIssues.WRITER;
import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.common.RunFailure;
import dev.postern.crds.agent.AgentReport;
import dev.postern.kit.Server;
import dev.postern.kit.github.GitHubComment;
import dev.postern.kit.github.GitHubComments;
import dev.postern.kit.github.GitHubFeedback;
import dev.postern.kit.github.GitHubIssues;
import dev.postern.protocol.event.AgentReply;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ReviewThreadsTest extends IssueWorkerFixture {
    private static final int NUMBER = GitHubFeedback.PULL;

    @Test
    void aWritersCommentsReachTheAgentWithTheirPlaceAndEachThreadGetsOneAnswer() throws RunFailure {
        GitHubIssues.Issue issue = openWatchedIssue("{ followUp: { comments: true } }");
        GitHubComments comments = github.issues().comments();
        GitHubComment rename = comments.addOnDiff(NUMBER, WRITER, "a.txt", 7, "Rename this.<!-- hidden -->");
        comments.reply(rename, "outsider", "evil");
        comments.reply(rename, WRITER, "And that.");
        GitHubComment why = comments.addOnDiff(NUMBER, WRITER, "b.txt", 2, "Why?");
        GitHubComment ofBot = comments.addOnDiff(NUMBER, "linter[bot]", "c.txt", 1, "evil");
        poll();

        assertThat(lastPrompt())
                .containsSubsequence(
                        "thread 1",
                        "\"a.txt\", line 7",
                        "+a line of a.txt",
                        "Rename this.",
                        "And that.",
                        "thread 2",
                        "Why?")
                .doesNotContain("evil", "hidden");

        endWith(null, new AgentReport("", "Nothing needs to change.", "", Map.of("2", "Because.")));
        poll();
        poll();

        assertThat(comments.repliesTo(rename)).hasSize(3).last().asString().contains("Nothing needs to change.");
        assertThat(comments.repliesTo(why)).singleElement().asString().contains("> Because.");
        assertThat(comments.repliesTo(ofBot)).isEmpty();
        assertThat(issue.labels()).isEmpty();
        assertThat(store.released).hasSize(2);
    }

    @Test
    void aQuestionPausesTheChecksAndAReplyInTheThreadGoesOn() throws RunFailure {
        GitHubIssues.Issue issue = openWatchedIssue("{ followUp: { comments: true, checks: true } }");
        GitHubComment thread = github.issues().comments().addOnDiff(NUMBER, WRITER, "a.txt", 1, "Use a better name.");
        poll();
        endWith(null, new AgentReport("", "", "Which name?", Map.of()));
        poll();
        github.feedback().addCheck("build", "failure", "");
        poll();

        assertThat(store.released).hasSize(2);
        assertThat(issue.labels()).containsExactly("agent-blocked");
        assertThat(github.issues().comments().repliesTo(thread))
                .singleElement()
                .asString()
                .contains("Which name?");

        github.issues().comments().reply(thread, WRITER, "Call it total.");
        poll();

        assertThat(lastPrompt())
                .containsSubsequence("Use a better name.", "Which name?", "Call it total.", "The check build failed");
        assertThat(issue.labels()).containsExactly("agent-working");
    }

    @Test
    void aCommandRenewsMaxRoundsAndTakesTheReviewsThatWaited() throws RunFailure {
        GitHubIssues.Issue issue = openWatchedIssue("{ commands: true, followUp: { reviews: true, maxRounds: 1 } }");
        for (String text : List.of("first", "second")) {
            github.feedback().addReview(WRITER, "CHANGES_REQUESTED", text + " review", Map.of());
            poll();
            endWith(PULL, AgentReport.NONE);
            poll();
        }
        assertThat(store.released).hasSize(2);
        assertThat(statusOf(issue)).contains("Blocked", "maxRounds");

        issue.comment(WRITER, "/postern go on");
        poll();
        assertThat(lastSource().followUp()).contains("second review");

        endWith(PULL, AgentReport.NONE);
        github.feedback().addReview(WRITER, "CHANGES_REQUESTED", "third review", Map.of());
        poll();
        assertThat(store.released).hasSize(4);
    }

    @Test
    void withCommandsAloneOnlyACommandInAThreadCounts() throws RunFailure {
        openWatchedIssue("{ commands: true }");
        github.issues().comments().addOnDiff(NUMBER, WRITER, "a.txt", 1, "Just a remark.");
        poll();
        assertThat(store.released).hasSize(1);

        github.issues().comments().addOnDiff(NUMBER, WRITER, "b.txt", 1, "/postern fix this");
        poll();
        assertThat(lastPrompt()).contains("b.txt", "fix this").doesNotContain("remark");
    }

    @Test
    void aThreadThatWasDeletedIsAnsweredOnThePullRequest() throws RunFailure {
        openWatchedIssue("{ followUp: { comments: true } }");
        github.issues().comments().addOnDiff(NUMBER, WRITER, "a.txt", 1, "Why?");
        poll();
        github.intercept((request, next) -> request.uri().getPath().endsWith("/replies")
                ? Server.Response.json(404, Map.of())
                : next.handle(request));
        endWith(null, new AgentReport("", "", "", Map.of("1", "Because.")));
        poll();

        assertThat(repliesOn(github.issues().get(NUMBER)))
                .singleElement()
                .asString()
                .contains("a.txt", "Because.");
    }

    @Test
    void aSecondLabelDoesNotRepeatAReview() throws RunFailure {
        GitHubIssues.Issue issue = openWatchedIssue();
        github.feedback().addReview(WRITER, "CHANGES_REQUESTED", "more tests", Map.of());
        worker.poll(store);
        endWith(PULL, AgentReport.NONE);
        issue.label(WRITER, READY);
        for (int i = 0; i < 3; i++) {
            poll();
            endWith(PULL, AgentReport.NONE);
        }

        assertThat(releasedParameters("follow_up"))
                .hasSize(3)
                .filteredOn(Objects::nonNull)
                .hasSize(1);
    }

    @Test
    void turningTheSettingsOnRunsNoEarlierComment() throws RunFailure {
        openWatchedIssue();
        github.issues().comments().addOnDiff(NUMBER, WRITER, "a.txt", 1, "an old remark");
        github.issues().comments().addOnDiff(NUMBER, WRITER, "b.txt", 1, "/postern an old command");
        poll();
        now = now.plus(Duration.ofMinutes(1));
        setIssues("{ commands: true, followUp: { comments: true } }");
        poll();
        github.issues().letTimePass(Duration.ofMinutes(1));
        github.issues().comments().addOnDiff(NUMBER, WRITER, "c.txt", 1, "a new remark");
        poll();

        assertThat(store.released).hasSize(2);
        assertThat(lastPrompt()).contains("a new remark").doesNotContain("an old");
    }

    @Test
    void anApprovalCountsOnlyAsACommand() throws RunFailure {
        openWatchedIssue("{ commands: true, followUp: { comments: true } }");
        github.feedback().addReview(WRITER, "APPROVED", "Looks good.", Map.of());
        github.feedback().addReview(WRITER, "APPROVED", "/postern fix the typo first", Map.of());
        poll();

        assertThat(lastPrompt()).contains("fix the typo first").doesNotContain("Looks good");
    }

    @Test
    void theCommandThatRenewsTheRoundsIsAcceptedHoweverMuchIsWaiting() throws RunFailure {
        GitHubIssues.Issue issue = openWatchedIssue("{ commands: true, followUp: { comments: true, maxRounds: 1 } }");
        github.feedback().addReview(WRITER, "COMMENTED", "first", Map.of());
        poll();
        endWith(PULL, AgentReport.NONE);
        IntStream.rangeClosed(0, AgentReply.MAX_ANSWERS)
                .forEach(line -> github.issues().comments().addOnDiff(NUMBER, WRITER, "a.txt", line + 1, "Why?"));
        poll();
        assertThat(statusOf(issue)).contains("maxRounds");

        issue.comment(WRITER, "/postern go on");
        poll();

        assertThat(lastPrompt()).contains("go on", "thread " + AgentReply.MAX_ANSWERS);
    }
}
