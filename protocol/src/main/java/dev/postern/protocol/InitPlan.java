package dev.postern.protocol;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the init container does.
 *
 * @param branches null for a run without delivery
 * @param staged the paths of the installation that the Station's image may lack
 */
public record InitPlan(List<Clone> clones, @Nullable Branches branches, Author author, List<String> staged) {
    /**
     * @param path relative to the workspace
     * @param tokenVariable the name under which an agent without delivery gets the token
     */
    public record Clone(
            Remote remote,
            String path,
            @Nullable String ref,
            @Nullable String tokenVariable) {}
}
