package dev.postern.protocol.plan;

import dev.postern.common.RunFailure;
import org.jspecify.annotations.Nullable;

/** The branch that a run delivers, and the one that its pull request goes into. */
public record Branches(String head, String base) {
    /** As a recipe's base, this means the repository's default branch. Init replaces it with that branch's name. */
    public static final String DEFAULT_BRANCH = "HEAD";

    public static final String NO_LONGER_OPEN = "the pull request that this run follows up has been closed or merged";

    public Branches withHead(String other) {
        return new Branches(other, base);
    }

    public Branches withBase(String other) {
        return new Branches(head, other);
    }

    public void checkNotDefault(@Nullable String defaultBranch) throws RunFailure {
        if (head.equals(defaultBranch)) {
            throw new RunFailure(head
                    + " is the repository's default branch, which Postern never pushes to: set branch to another name");
        }
    }

    /** Refuses to take over a branch that already exists and has no open pull request, unless it is meant for runs. */
    public void checkMayTakeOver(@Nullable String recipeRef) throws RunFailure {
        if (AgentBranch.parse(head).isEmpty() && !head.equals(recipeRef)) {
            throw new RunFailure("the branch " + head
                    + " already exists, and it is not under agent/ or agents/, the recipe's ref, or the head of an open pull request into "
                    + base + ": set branch to another name");
        }
    }
}
