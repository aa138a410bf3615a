package dev.postern.protocol.event;

import static java.util.Objects.requireNonNull;

/** The branch and commit that were pushed, and the size of the whole pull request after the push. */
public record ChangeSummary(String branch, String commit, int files, int additions, int deletions) {
    public ChangeSummary {
        requireNonNull(branch);
        requireNonNull(commit);
    }

    public ChangeSummary withCommit(String other) {
        return new ChangeSummary(branch, other, files, additions, deletions);
    }
}
