package dev.postern.forge;

import com.fasterxml.jackson.databind.JsonNode;
import dev.postern.protocol.plan.AgentBranch;
import dev.postern.protocol.plan.Branches;
import dev.postern.protocol.plan.RepoName;
import java.util.Optional;

/**
 * The two ends of a pull request.
 *
 * @param source the repository that holds the head branch, which is a fork if it is not {@code target}
 */
public record HeadAndBase(RepoName source, RepoName target, Branches branches) {
    public boolean fromFork() {
        return !source.is(target.toString());
    }

    public HeadAndBase from(String head) {
        return new HeadAndBase(source, target, branches.withHead(head));
    }

    public String qualifiedHead() {
        return source.owner() + ":" + branches.head();
    }

    public String head() {
        return fromFork() ? qualifiedHead() : branches.head();
    }

    /** GitHub and Gitea describe a pull request alike. */
    public boolean matches(JsonNode pullRequest) {
        return hasSameRepositoryAndBase(pullRequest)
                && pullRequest.at("/head/ref").asText().equals(branches.head());
    }

    /** Also from a branch that init may have chosen instead. */
    public boolean matchesVariant(JsonNode pullRequest) {
        Optional<AgentBranch> theirs =
                AgentBranch.parse(pullRequest.at("/head/ref").asText());
        return matches(pullRequest)
                || (hasSameRepositoryAndBase(pullRequest)
                        && AgentBranch.parse(branches.head())
                                .flatMap(ours -> theirs.filter(ours::isVariantOf))
                                .isPresent());
    }

    private boolean hasSameRepositoryAndBase(JsonNode pullRequest) {
        String headRepo = pullRequest.at("/head/repo/full_name").asText();
        // Within one repository the forge's two names are compared, so that a rename does not matter.
        boolean sameSource = fromFork()
                ? source.is(headRepo)
                : headRepo.equals(pullRequest.at("/base/repo/full_name").asText());
        return sameSource && pullRequest.at("/base/ref").asText().equals(branches.base());
    }
}
