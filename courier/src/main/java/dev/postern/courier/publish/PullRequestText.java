package dev.postern.courier.publish;

import static java.util.stream.Collectors.joining;

import dev.postern.common.text.ForgeTextEscaper;
import dev.postern.common.text.Text;
import dev.postern.forge.PullRequestContent;
import dev.postern.protocol.event.ChangeSummary;
import dev.postern.protocol.message.AgentResult;
import dev.postern.protocol.plan.CourierPlan;
import java.util.List;

/** Composes the title and the body of the pull request. */
public final class PullRequestText {
    static final int MAX_SUBJECT_CHARS = 100;
    private static final int MAX_SUBJECTS = 20;
    private static final int MAX_OMISSIONS_CHARS = 8000;

    private PullRequestText() {}

    /** If the body is too long, the summary is shortened. The footer always stays complete. */
    public static PullRequestContent compose(
            CourierPlan plan, List<String> subjects, ChangeSummary change, AgentResult result, String omissions) {
        CourierPlan.PullRequest wanted = plan.pullRequest();
        String footer = "\n\n" + commits(subjects) + omissions
                + size(change, result.submission().uncommittedFiles()) + cost(result) + "\n\n"
                + PullRequestContent.footer(plan.run())
                + "\n";
        int room = PullRequestContent.MAX_BODY_CHARS
                - footer.length()
                - String.join("", wanted.body()).length();
        String summary = result.summary().isBlank()
                ? ""
                : section(
                        "The agent's summary",
                        result.summary(),
                        room / Math.max(1, wanted.body().size() - 1));
        String body = (String.join(summary, wanted.body()).stripTrailing() + footer).stripLeading();
        return new PullRequestContent(
                Text.truncate(wanted.title(), PullRequestContent.MAX_TITLE_CHARS), body, wanted.draft());
    }

    /** Returns the section that lists the work which the pull request lacks; empty if it lacks nothing. */
    public static String omissions(List<String> names) {
        return names.isEmpty()
                ? ""
                : section("What this run left out", String.join("\n", names), MAX_OMISSIONS_CHARS)
                        .stripLeading();
    }

    private static String commits(List<String> subjects) {
        String list = subjects.stream().limit(MAX_SUBJECTS).collect(joining("\n"));
        String more = subjects.size() > MAX_SUBJECTS ? "\n… and " + (subjects.size() - MAX_SUBJECTS) + " more" : "";
        return section("Commits", list + more, PullRequestContent.MAX_BODY_CHARS)
                .stripLeading();
    }

    /** A section starts its own paragraph, since a code fence works only at the start of a line. */
    private static String section(String heading, String untrusted, int limit) {
        String head = "\n\n### " + heading + "\n\n";
        return head + ForgeTextEscaper.codeBlock(untrusted, limit - head.length() - 1) + "\n";
    }

    private static String size(ChangeSummary change, int uncommitted) {
        String changed = files(change.files()) + " changed, +" + change.additions() + " −" + change.deletions() + ".";
        String leftovers =
                uncommitted == 0 ? "" : " The agent also changed " + files(uncommitted) + " that it did not commit.";
        return changed + leftovers;
    }

    /** Returns a sentence with a space before it; empty if the cost is not known. */
    private static String cost(AgentResult result) {
        return result.costUsd() == null
                ? ""
                : " The model calls for this work cost about " + Text.dollars(result.costUsd()) + ".";
    }

    /** For a pull request that was already open. It is empty if there is nothing to say besides the commit. */
    public static String note(CourierPlan plan, ChangeSummary change, AgentResult result, String omissions) {
        String details = (cost(result) + "\n\n" + omissions).stripTrailing();
        return details.isEmpty() ? "" : "The run `" + plan.run() + "` added " + change.commit() + "." + details;
    }

    private static String files(int count) {
        return count + (count == 1 ? " file" : " files");
    }
}
