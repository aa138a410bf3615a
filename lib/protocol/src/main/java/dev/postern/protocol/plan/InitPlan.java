package dev.postern.protocol.plan;

import dev.postern.common.RunFailure;
import dev.postern.common.net.NetworkSettings;
import dev.postern.common.text.Globs;
import dev.postern.protocol.remote.ForgeRef;
import dev.postern.protocol.remote.Remote;
import dev.postern.protocol.remote.RepoName;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the init container does.
 *
 * @param delivery null for a run without it
 * @param staged the paths of the installation that the Station's image may lack
 * @param retrySeconds for how long a transient failure of a server is retried
 */
public record InitPlan(
        List<Clone> clones,
        @Nullable Delivery delivery,
        Author author,
        List<String> staged,
        NetworkSettings network,
        long retrySeconds,
        InputPlan inputs) {

    public List<Remote> remotes() {
        return clones.stream().map(Clone::remote).toList();
    }

    /** Whether init starts a merge of the base into the branch. */
    public enum Merge {
        NONE,
        /** The agent has other work as well. */
        FIRST,
        /** Without a conflict, the agent does not start. */
        ONLY
    }

    /**
     * Where the work is to go, so that init can find out early whether it can get there.
     *
     * @param continueBranch whether to start at the tip of the run's branch, if that exists
     * @param generatedBranch whether Postern chose the branch's name, and so may choose another
     * @param recipeRef the recipe's {@code ref}, a branch that the run may move
     * @param repositoryId the id that the target must have on the forge; null for any
     * @param mustBeOpen for a follow-up, which adds to a pull request and never opens another
     * @param redelivery whether the work exists already, in which case the branch may already have some of it
     * @param signed whether the commits will be signed
     * @param verified whether the pod has a verifier
     */
    @RecordBuilder
    public record Delivery(
            Branches branches,
            boolean continueBranch,
            boolean generatedBranch,
            @Nullable String recipeRef,
            ForgeRef target,
            @Nullable String repositoryId,
            boolean mustBeOpen,
            boolean redelivery,
            boolean signed,
            boolean verified,
            Merge merge) {
        public Delivery withBase(String base) {
            return InitPlanDeliveryBuilder.builder(this)
                    .branches(branches.withBase(base))
                    .build();
        }
    }

    /**
     * @param path relative to the workspace
     * @param depth null for all history
     * @param tokenVariable the name under which an agent without delivery gets the token
     * @param allow globs, one of which the new name of this repository, or of the target, must match if it has moved; empty for any name
     */
    public record Clone(
            Remote remote,
            String path,
            @Nullable String ref,
            @Nullable Integer depth,
            boolean submodules,
            @Nullable String tokenVariable,
            List<String> allow) {
        public Clone startingAt(Remote from, @Nullable String start) {
            return new Clone(from, path, start, depth, submodules, tokenVariable, allow);
        }

        /** A forge also serves a repository under its former names, which must not bypass the recipe's allow. */
        public void checkMove(RepoName from, String to) throws RunFailure {
            if (!allow.isEmpty() && !from.is(to) && !Globs.anyMatches(allow, to)) {
                throw new RunFailure(from + " has moved to " + to
                        + ", which the recipe does not allow: add it to resources.repos[0].allow");
            }
        }

        public Clone chosenFrom(List<String> globs, Remote chosen) {
            return new Clone(chosen, path, ref, depth, submodules, tokenVariable, globs);
        }
    }
}
