package dev.postern.courier;

import dev.postern.courier.gate.Work;
import dev.postern.git.CommitRewriter;
import dev.postern.protocol.Inert;
import dev.postern.protocol.Text;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.revwalk.RevCommit;

/**
 * The messages of the commits that a delivery pushes. A forge acts on them as it does on a comment: "Fixes #12" closes
 * that issue, and a mention notifies someone.
 *
 * @param inertTip the tip, or that of copies with the same trees in which no message does either
 */
record CommitMessages(List<String> subjects, ObjectId inertTip) {
    static CommitMessages of(Repository repository, Work work) throws IOException {
        List<RevCommit> commits = work.newCommits().commits();
        List<String> subjects = new ArrayList<>();
        Set<RevCommit> active = new HashSet<>();
        for (RevCommit id : commits) {
            RevCommit commit = repository.parseCommit(id.copy());
            subjects.add(Text.cut(commit.getFirstMessageLine(), PullRequestText.MAX_SUBJECT_CHARS));
            String message = commit.getFullMessage();
            // A forge may not read a message in the encoding that its commit names.
            if (commit.getEncodingName() != null || !Inert.line(message).equals(message)) {
                active.add(id);
            }
        }
        return new CommitMessages(
                subjects,
                new CommitRewriter(repository)
                        .changingMessages(Inert::line)
                        .rewrite(commits, active)
                        .apply(work.tip()));
    }
}
