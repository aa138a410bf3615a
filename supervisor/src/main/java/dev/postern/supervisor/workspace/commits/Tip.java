package dev.postern.supervisor.workspace.commits;

import org.eclipse.jgit.lib.ObjectId;

/**
 * A commit at which the agent's work ends, or once ended.
 *
 * @param name how messages refer to it
 */
public record Tip(ObjectId id, String name, Kind kind) {
    static final String DISCARDED_NAME = "commits that the agent discarded";

    public boolean isOnlyInReflog() {
        return kind.isOnlyInReflog();
    }

    enum Kind {
        /** A branch, a tag or a HEAD points at it. */
        CURRENT,
        /** The agent committed on a detached HEAD and went elsewhere, so only a reflog has it. */
        DETACHED,
        /** The agent set it aside, for example in a stash, so it is never delivered. */
        SET_ASIDE,
        /** Its branch was rebased, which may have dropped some of its commits. */
        REBASED,
        /** The agent reset its branch or deleted it, so only a reflog has it, and it is never delivered. */
        DISCARDED,
        /** An amend or a step of a rebase has made a new version of it. */
        REPLACED;

        boolean isDeliverable() {
            return this == CURRENT || this == DETACHED;
        }

        boolean isOnlyInReflog() {
            return this != CURRENT && this != SET_ASIDE;
        }
    }
}
