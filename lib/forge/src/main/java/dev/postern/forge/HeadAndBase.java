package dev.postern.forge;

import dev.postern.protocol.plan.AgentBranch;
import dev.postern.protocol.plan.Branches;
import dev.postern.protocol.remote.RepoName;

/**
 * The two ends of a pull request.
 *
 * @param source the repository that holds the head branch, which is a fork if it is not {@code target}
 */
public record HeadAndBase(RepoName source, RepoName target, Branches branches) {
    public boolean fromFork() {
        return !source.is(target.toString());
    }

    public HeadAndBase withHead(String head) {
        return new HeadAndBase(source, target, branches.withHead(head));
    }

    /** Whether the branch is the head, or one that init may have chosen in its place. */
    public boolean isHeadOrVariant(String branch) {
        return branch.equals(branches.head())
                || AgentBranch.parse(branches.head())
                        .flatMap(ours -> AgentBranch.parse(branch).filter(ours::isVariantOf))
                        .isPresent();
    }
}
