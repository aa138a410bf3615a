package dev.postern.forge;

import dev.postern.common.RunFailure;
import dev.postern.protocol.archive.RunSummary;
import dev.postern.protocol.remote.RepoName;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a forge knows of one owner's repositories, asked for many of them at once. An instance is for one thread at a time. */
public interface RepoDirectory {

    /** GitHub lists this many repositories, or answers for this many, in one request. */
    int BATCH = 100;

    /**
     * @param readOnly whether it is archived, or a mirror
     * @param empty whether the forge says for certain that it has no commit
     */
    record Repo(String id, RepoName name, List<String> topics, boolean readOnly, boolean empty, boolean hasIssues) {}

    record PullRequestRef(RepoName repo, long number) {

        public static Optional<Long> numberIn(String url) {
            return Optional.of(url.substring(url.lastIndexOf('/') + 1))
                    .filter(last -> last.matches("\\d{1,9}"))
                    .map(Long::valueOf);
        }
    }

    /** @param repositoryId of the repository that it is in */
    record PullRequestStatus(RunSummary.PullRequestState state, String repositoryId, boolean repositoryIsArchived) {}

    /**
     * @param labelled whether an open issue has the label
     * @param lacksLabel whether the repository may not have such a label to choose from
     * @param updated when an issue or a pull request was last updated; any earlier time if that was before the time in question
     */
    record IssueActivity(boolean labelled, boolean lacksLabel, Instant updated) {}

    /** Returns all that the credential can see, in no particular order. */
    List<Repo> list() throws RunFailure;

    /** It also finds a repository by a former name. */
    Optional<Repo> find(RepoName name) throws RunFailure;

    /** Leaves out the pull requests that the credential cannot see. */
    Map<PullRequestRef, PullRequestStatus> statusOf(List<PullRequestRef> pullRequests) throws RunFailure;

    /**
     * Leaves out the repositories for which the forge gave no answer.
     *
     * @param since null if updates are of no interest
     */
    Map<RepoName, IssueActivity> issueActivity(List<RepoName> repos, String label, @Nullable Instant since)
            throws RunFailure;
}
