package dev.postern.protocol;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the init container does.
 *
 * @param branches null for a run without delivery
 * @param continueBranch whether to start at the tip of the run's branch, if that exists
 * @param staged the paths of the installation that the Station's image may lack
 * @param retrySeconds for how long a passing fault of a server is tried again
 */
public record InitPlan(
        List<Clone> clones,
        @Nullable Branches branches,
        boolean continueBranch,
        Author author,
        List<String> staged,
        Network network,
        long retrySeconds) {
    /**
     * @param path relative to the workspace
     * @param depth null for all history
     * @param tokenVariable the name under which an agent without delivery gets the token
     */
    public record Clone(
            Remote remote,
            String path,
            @Nullable String ref,
            @Nullable Integer depth,
            boolean submodules,
            @Nullable String tokenVariable) {
        public Clone startingAt(Remote from, @Nullable String start) {
            return new Clone(from, path, start, depth, submodules, tokenVariable);
        }
    }
}
