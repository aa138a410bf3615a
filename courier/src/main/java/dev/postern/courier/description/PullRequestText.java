package dev.postern.courier.description;

import dev.postern.common.text.ForgeTextEscaper;
import dev.postern.common.text.Text;
import dev.postern.forge.DescriptionSection;
import dev.postern.forge.PullRequestContent;
import dev.postern.forge.markdown.SafeMarkdown;
import dev.postern.protocol.plan.CourierPlan;
import dev.postern.protocol.plan.TextTemplate;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * The title and the description of a pull request.
 *
 * @param agentTitle what {@code {title}} stands for
 * @param summary the agent's Markdown, as it wrote it
 */
public record PullRequestText(CourierPlan plan, String agentTitle, String summary, ChangeDetails change) {
    private static final int MAX_SUMMARY_CHARS = 30_000;

    /** A description is too long for a summary that has less room than this. */
    private static final int MIN_SUMMARY_CHARS = 200;

    /** For a new pull request. If the description is too long, the summary is shortened. The report always stays complete. */
    public PullRequestContent compose(RunResults results, String pushedCommit) {
        String end = "\n\n" + DescriptionSection.REPORT.wrap(report(results, pushedCommit, "")) + "\n\n"
                + PullRequestContent.footer(plan.run()) + "\n";
        int room = PullRequestContent.MAX_BODY_CHARS - end.length();
        // The summary's section starts its own paragraph, since a block works only at the start of a line.
        String section = summarySection(room - body("\n\n\n\n").length())
                .map(text -> "\n\n" + DescriptionSection.SUMMARY.wrap(text) + "\n\n")
                .orElse("");
        String title = plan.pullRequest().title().fill(ForgeTextEscaper.escapeReferences(agentTitle), "");
        return new PullRequestContent(
                Text.truncate(title, PullRequestContent.MAX_TITLE_CHARS),
                (Text.truncate(body(section).strip(), room) + end).stripLeading(),
                plan.pullRequest().draft() || !results.failed().isEmpty());
    }

    /** Returns the description of an open pull request with Postern's parts brought up to date, and everything else as it is. */
    public String update(String description, RunResults results, String pushedCommit) {
        String report = report(
                results,
                pushedCommit,
                DescriptionSection.REPORT.readFrom(description).orElse(""));
        int room = PullRequestContent.MAX_BODY_CHARS
                - DescriptionSection.REPORT
                        .replaceIn(DescriptionSection.SUMMARY.replaceIn(description, ""), report)
                        .length();
        String withSummary = summarySection(room)
                .map(text -> DescriptionSection.SUMMARY.replaceIn(description, text))
                .orElse(description);
        return DescriptionSection.REPORT.replaceIn(withSummary, report);
    }

    /** For a comment, if the description cannot be changed. */
    public String reportAlone(RunResults results, String pushedCommit) {
        return report(results, pushedCommit, "");
    }

    /** Whether an earlier run left the pull request with a failed check, and so as a draft. */
    public static boolean showsFailure(String description) {
        return DescriptionSection.REPORT
                .readFrom(description)
                .filter(Report::showsFailure)
                .isPresent();
    }

    private String report(RunResults results, String pushedCommit, String earlier) {
        return new Report(plan, change, results, pushedCommit).write(earlier);
    }

    private String body(String summarySection) {
        return plan.pullRequest().body().fill(ForgeTextEscaper.escapeMarkdown(agentTitle), summarySection);
    }

    /** The text is cut before it is parsed, since a cut through safe Markdown could leave a code block open. */
    private Optional<String> summarySection(int room) {
        if (summary.isBlank() || !plan.pullRequest().body().slots().contains(TextTemplate.Slot.SUMMARY)) {
            return Optional.empty();
        }
        int limit = Math.min(room, MAX_SUMMARY_CHARS);
        return IntStream.iterate(limit, chars -> chars >= MIN_SUMMARY_CHARS, chars -> chars * 3 / 4)
                .mapToObj(chars -> "## The agent's summary\n\n" + SafeMarkdown.of(Text.truncate(summary, chars)))
                .filter(text -> DescriptionSection.SUMMARY.wrap(text).length() <= limit)
                .findFirst();
    }
}
