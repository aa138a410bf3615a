package dev.postern.protocol.message;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The work that the supervisor found after the agent ended, and which part of it the courier should deliver.
 *
 * @param deliverEdits whether the uncommitted edits are delivered; otherwise they are only kept
 * @param uncommittedFiles how many files have uncommitted edits that are not delivered
 * @param obstacle why nothing may be delivered even if the agent succeeded; null if the work may be delivered
 */
public record Submission(
        FoundWork work,
        boolean deliverEdits,
        int uncommittedFiles,
        @Nullable String obstacle) {
    public static Submission ofCommits(FoundWork work) {
        return new Submission(work, false, 0, null);
    }

    public static Submission ofCommitsAndEdits(FoundWork work) {
        return new Submission(work, true, 0, null);
    }

    public Submission withObstacle(@Nullable String reason) {
        return new Submission(work, deliverEdits, uncommittedFiles, reason);
    }

    public Submission withUncommittedFiles(int count) {
        return new Submission(work, deliverEdits, count, obstacle);
    }

    /** The line of work that is meant for the pull request. */
    public Optional<WorkLine> toDeliver() {
        return Optional.ofNullable(deliverEdits && work.edits() != null ? work.edits() : work.commits());
    }

    /** The work in such a form that a redelivery takes {@link #toDeliver}, and nothing on top of it. */
    public FoundWork toHold() {
        return deliverEdits || work.edits() == null
                ? work
                : new FoundWork(work.commits(), null, work.others()).withOther(work.edits());
    }

    /** The work that remains after {@link #toDeliver} has been delivered. */
    public FoundWork remainder() {
        return new FoundWork(null, deliverEdits ? null : work.edits(), work.others());
    }
}
