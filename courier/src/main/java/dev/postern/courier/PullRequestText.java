package dev.postern.courier;

import static java.util.stream.Collectors.joining;

import dev.postern.forge.Proposal;
import dev.postern.protocol.Change;
import dev.postern.protocol.CourierPlan;
import dev.postern.protocol.Inert;
import dev.postern.protocol.Marker;
import dev.postern.protocol.Text;
import java.util.List;

/** The title and body of the pull request. */
final class PullRequestText {
    private static final int MAX_SUBJECTS = 20;
    private static final int MAX_SUBJECT_CHARS = 100;

    private PullRequestText() {}

    static Proposal compose(CourierPlan plan, Work work, Marker marker) {
        String footer = commits(work.subjects()) + size(work.change(), marker.uncommittedFiles())
                + "Opened by Postern for the run `" + plan.run() + "`.\n";
        String summary = marker.summary().isBlank()
                ? ""
                : section("The agent's summary", marker.summary(), Proposal.MAX_BODY_CHARS - footer.length());
        String title = Text.cut(plan.pullRequest().title(), Proposal.MAX_TITLE_CHARS);
        return new Proposal(title, summary + footer, plan.pullRequest().draft());
    }

    private static String commits(List<String> subjects) {
        String list = subjects.stream()
                .limit(MAX_SUBJECTS)
                .map(subject -> Text.cut(subject, MAX_SUBJECT_CHARS))
                .collect(joining("\n"));
        String more = subjects.size() > MAX_SUBJECTS ? "\n… and " + (subjects.size() - MAX_SUBJECTS) + " more" : "";
        return section("Commits", list + more, Proposal.MAX_BODY_CHARS);
    }

    private static String section(String heading, String untrusted, int limit) {
        String head = "### " + heading + "\n\n";
        return head + Inert.block(untrusted, limit - head.length() - 1) + "\n";
    }

    private static String size(Change change, int uncommitted) {
        String changed = files(change.files()) + " changed, +" + change.additions() + " −" + change.deletions() + ".";
        String leftovers =
                uncommitted == 0 ? "" : " The agent also changed " + files(uncommitted) + " that it did not commit.";
        return changed + leftovers + "\n\n";
    }

    private static String files(int count) {
        return count + (count == 1 ? " file" : " files");
    }
}
