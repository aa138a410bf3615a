package dev.postern.courier.description;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.postern.courier.CourierFixture;
import dev.postern.kit.Server;
import dev.postern.protocol.event.Event;
import dev.postern.protocol.plan.TextTemplate;
import java.io.IOException;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class DescriptionTest extends CourierFixture {
    private static final String WITH_A_SPIKE =
            "git checkout -qb spike; put spike.txt 1; commit; git checkout -q agent/run; " + COMMIT;

    private String body() {
        return github.pulls().all().getFirst().body();
    }

    static Stream<Arguments> theTitleIsTheAgentsOwn() {
        return Stream.of(
                arguments("Title: Fix #1\n\nDone.", "Fix #\u20601"),
                arguments("All done.\n\n**Title:** Fix the parser\r\n", "Fix the parser"),
                arguments("# Fix the parser\nDone.", "Fix the parser"),
                arguments("Title: ## - Fix the parser", "Fix the parser"),
                arguments("# Summary\nDone.", "Add a"),
                arguments("", "Add a"));
    }

    @ParameterizedTest
    @MethodSource
    void theTitleIsTheAgentsOwn(String summary, String title) throws IOException {
        run.title = TextTemplate.of(TextTemplate.Slot.TITLE);
        run.summary = summary;

        run.run(COMMIT);

        assertThat(github.pulls().all().getFirst().title()).isEqualTo(title);
        assertThat(body()).doesNotContain("Title:", "Fix the parser");
    }

    @Test
    void theSummaryGoesWhereTheTemplatePutsItAndACopyIsOneNewFile() throws IOException {
        run.summary = "Copied.";
        run.body = TextTemplate.of("Before").join(TextTemplate.Slot.SUMMARY, TextTemplate.of("After"));

        run.run("cp README.md COPY.md; commit");

        assertThat(body())
                .startsWith("Before\n\n<!-- postern summary")
                .contains("summary -->\n\nAfter\n\n", "1 file changed, +1 −0");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 50_000})
    void aLongTitleAndSummaryAreCutAndTheReportStaysWhole(int templateChars) throws IOException {
        run.title = TextTemplate.of("😀".repeat(300));
        run.body = TextTemplate.of("x".repeat(templateChars)).join(TextTemplate.Slot.SUMMARY, TextTemplate.of(""));
        run.summary = "```\n" + "😀".repeat(35_000);

        run.run(COMMIT);

        assertThat(github.pulls().all().getFirst().title()).isEqualTo("😀".repeat(124) + "…");
        assertThat(body())
                .hasSizeBetween(20_000, 65_536)
                .contains("😀…\n```\n", "1 file changed")
                .endsWith("`ns/run`.\n");
    }

    @Test
    void aLaterRunIsToldTheSummaryReplacesItAndLeavesWhatPeopleAdded() throws IOException {
        run.summary = "Added a.";
        run.costUsd = 1.0;
        run.run(COMMIT);
        github.pulls().setBody(1, "From a reviewer\n\n" + body().replace("Added a.", "Added a.\nNeeds a migration."));

        nextRun("agent/run", false);
        run.summary = "Added a and b.";
        run.costUsd = 2.0;
        run.run("put b.txt two; commit");

        assertThat(run.initResult().earlierSummary()).endsWith("Added a.");
        assertThat(body())
                .containsSubsequence(
                        "From a reviewer",
                        "Added a and b.",
                        "Needs a migration.",
                        "Add a\nWork",
                        "2 files changed",
                        "$1.00",
                        "$2.00",
                        "Opened by Postern")
                .containsOnlyOnce("Postern's report")
                .doesNotContain("Added a.", "1 file changed");
    }

    @Test
    void aPersonsPullRequestListsTheOmissionsOnceEvenIfEveryResponseIsLost() throws IOException {
        github.pulls().add("acme/app", "acme/app", "agent/run", "main");
        github.pulls().setBody(1, "Theirs");
        github.intercept((request, next) -> {
            Server.Response response = next.handle(request);
            return request.method().equals("PATCH") ? new Server.Response(502, Map.of(), "") : response;
        });

        assertThat(run.supervise(WITH_A_SPIKE).reason()).isEqualTo("not in the pull request: the branch spike");
        assertThat(body())
                .startsWith("Theirs\n")
                .containsOnlyOnce("the branch spike")
                .containsOnlyOnce("- The run");
    }

    @Test
    void aPullRequestThatSomeoneOpensDuringThePushListsTheOmissions() throws IOException {
        github.intercept((request, next) -> {
            if (request.uri().getPath().endsWith("/git-receive-pack")) {
                github.pulls().add("acme/app", "acme/app", "agent/run", "main");
            }
            return next.handle(request);
        });

        run.supervise(WITH_A_SPIKE);

        assertThat(body()).containsOnlyOnce("the branch spike");
    }

    @Test
    void theReasonSaysWhenTheDescriptionCouldNotBeUpdated() throws IOException {
        github.pulls().add("acme/app", "acme/app", "agent/run", "main");
        github.intercept((request, next) ->
                request.uri().getPath().startsWith("/api") && !request.method().equals("GET")
                        ? Server.Response.json(403, Map.of("message", "Locked"))
                        : next.handle(request));

        Event.Delivery event = run.run(COMMIT);

        assertThat(event.url()).isNotNull();
        assertThat(event.reason()).isEqualTo("could not add a note to the pull request: HTTP 403 Locked");
    }

    @Test
    void manyTestFilesCannotHideAChangeToTheBuild() throws IOException {
        run.run("for i in $(seq 40); do put __tests__/$(printf %0200d $i) x; done; put package.json x; commit");

        assertThat(body()).contains("touches\n\n```text\npackage.json\n", "There are 16 more.");
    }
}
