package dev.postern.courier.description;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.postern.common.text.ForgeTextEscaper;
import dev.postern.common.text.Text;
import dev.postern.protocol.event.ChangeSummary;
import dev.postern.protocol.event.CheckResult;
import dev.postern.protocol.event.Event;
import dev.postern.protocol.plan.CourierPlan;
import java.util.List;
import java.util.stream.Stream;

/**
 * Postern's own part of a pull request's description. Whatever the agent or its code wrote appears in it only inside code blocks.
 *
 * @param pushedCommit it differs from the checked one if the forge signed it, or if a later round changed no file
 */
record Report(CourierPlan plan, ChangeDetails change, RunResults results, String pushedCommit) {
    private static final String START = "---\n\n## Postern's report\n\n";
    private static final String FAILED = "❌";
    private static final String RUN_LINE = "- The run `";
    private static final int MAX_RUNS = 10;
    private static final int MAX_LISTED = 25;
    private static final int MAX_ITEM_CHARS = 200;
    private static final int MAX_OUTPUT_CHARS = 10_000;

    static boolean showsFailure(String report) {
        return report.startsWith(START + FAILED);
    }

    /** @param earlier the report that this one replaces, whose list of runs it continues */
    String write(String earlier) {
        return START
                + Stream.of(
                                checks(),
                                list("Test and build files that this change touches", change.testAndBuildFiles()),
                                list("What this run left out", change.omissions()),
                                list("Commits", change.subjects()),
                                size(),
                                runs(earlier))
                        .filter(part -> !part.isEmpty())
                        .collect(joining("\n\n"));
    }

    private String checks() {
        if (results.checkedCommit() == null) {
            return "The recipe has no checks, so Postern has not tested this change.";
        }
        return (results.failed().isEmpty() ? "✅" : FAILED) + " **" + ForgeTextEscaper.escapeMarkdown(results.headline())
                + ".** Postern checked the commit "
                + results.checkedCommit() + " on a fresh checkout, in a container that the agent could not write to."
                + (pushedCommit.equals(results.checkedCommit())
                        ? ""
                        : " The commit " + pushedCommit + " has the same files.")
                + "\n\n| Check | Result | Time |\n|---|---|---|\n"
                + results.checks().stream().map(Report::row).collect(joining("\n"))
                + results.failed().stream().map(this::output).collect(joining());
    }

    private static String row(Event.Check check) {
        CheckResult result = check.result();
        String time = result.seconds() < 60
                ? result.seconds() + " s"
                : result.seconds() / 60 + " min " + result.seconds() % 60 + " s";
        return "| `" + result.name() + "` | " + (result.passed() ? "✅ passed" : FAILED + " failed") + " | " + time
                + " |";
    }

    private String output(Event.Check check) {
        String text = check.failure() + "\n\n" + requireNonNullElse(check.output(), "");
        return "\n\n### The output of `" + check.name() + "`\n\n"
                + ForgeTextEscaper.codeBlock(
                                text, MAX_OUTPUT_CHARS / results.failed().size())
                        .strip();
    }

    private static String list(String heading, List<String> untrusted) {
        String items = untrusted.stream()
                .limit(MAX_LISTED)
                .map(item -> Text.truncate(item.replaceAll("\\R", " "), MAX_ITEM_CHARS))
                .collect(joining("\n"));
        return untrusted.isEmpty()
                ? ""
                : "### " + heading + "\n\n"
                        + ForgeTextEscaper.codeBlock(items, Integer.MAX_VALUE).strip()
                        + (untrusted.size() > MAX_LISTED
                                ? "\n\n**There are " + (untrusted.size() - MAX_LISTED) + " more.**"
                                : "");
    }

    private String size() {
        ChangeSummary size = change.size();
        return count(size.files(), "file") + " changed, +" + size.additions() + " −" + size.deletions() + "."
                + (change.uncommittedFiles() == 0
                        ? ""
                        : " The agent also changed " + count(change.uncommittedFiles(), "file")
                                + " that it did not commit.");
    }

    /** Only the lines at the very end are taken from the earlier report, since a code block before them could imitate one. */
    private String runs(String earlier) {
        String start = RUN_LINE + plan.run() + "` pushed " + pushedCommit;
        List<String> before = earlier.lines().toList().reversed().stream()
                .takeWhile(line -> line.startsWith(RUN_LINE))
                .filter(line -> !line.startsWith(start))
                .limit(MAX_RUNS - 1L)
                .toList()
                .reversed();
        String own = start
                + (plan.source() instanceof CourierPlan.FromKeptWork
                        ? " from kept work"
                        : " after " + count(results.rounds(), "round"))
                + (plan.model().isEmpty() ? "" : " with the model " + ForgeTextEscaper.escapeMarkdown(plan.model()))
                + (change.omissions().isEmpty() ? "." : ", and left some work out.")
                + (results.costUsd() == null
                        ? ""
                        : " The model calls for this work cost about " + Text.dollars(results.costUsd()) + ".")
                + (plan.page() == null ? "" : " [See the run](" + plan.page() + ").");
        return Stream.concat(before.stream(), Stream.of(own)).collect(joining("\n"));
    }

    private static String count(int number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }
}
