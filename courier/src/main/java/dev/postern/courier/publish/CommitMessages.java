package dev.postern.courier.publish;

import dev.postern.common.text.ForgeTextEscaper;
import dev.postern.common.text.Text;
import dev.postern.courier.policy.CommitRange;
import dev.postern.git.CommitRewriter;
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
 * @param escapedTip the tip after those keywords and mentions were escaped; every commit keeps its tree
 */
public record CommitMessages(List<String> subjects, ObjectId escapedTip) {
    public static CommitMessages of(Repository repository, CommitRange range) throws IOException {
        List<RevCommit> commits = range.newCommits().commits();
        List<String> subjects = new ArrayList<>();
        Set<RevCommit> needEscaping = new HashSet<>();
        for (RevCommit id : commits) {
            RevCommit commit = repository.parseCommit(id.copy());
            subjects.add(Text.truncate(commit.getFirstMessageLine(), PullRequestText.MAX_SUBJECT_CHARS));
            String message = commit.getFullMessage();
            // A forge may ignore the encoding that a commit declares, so such a commit is always rewritten in UTF-8.
            if (commit.getEncodingName() != null
                    || !ForgeTextEscaper.escapeReferences(message).equals(message)) {
                needEscaping.add(id);
            }
        }
        return new CommitMessages(
                subjects,
                new CommitRewriter(repository)
                        .changingMessages(ForgeTextEscaper::escapeReferences)
                        .rewrite(commits, needEscaping)
                        .apply(range.tip()));
    }
}
