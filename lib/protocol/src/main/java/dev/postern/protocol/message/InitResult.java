package dev.postern.protocol.message;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What init tells the supervisor and the verifier.
 *
 * @param checkout the delivered clone; null without delivery
 * @param earlierSummary the summary in the pull request that the run adds to; empty if there is none
 * @param otherClones the folders of the recipe's other repos, relative to the workspace
 * @param tokens the git tokens of a run without delivery, by variable
 * @param masked every encoding of those tokens that the agent can read, to be masked in its output
 * @param network the variables for the chart's proxy and CA, which the Station and the recipe may override
 * @param promptNotes what the prompt says of the input files and the merge; may be empty
 */
public record InitResult(
        @Nullable Checkout checkout,
        String earlierSummary,
        List<String> otherClones,
        Map<String, String> tokens,
        List<String> masked,
        Map<String, String> network,
        String promptNotes,
        @Nullable BaseMerge merge) {

    /**
     * A merge of the base that init has started, and that the agent's work concludes.
     *
     * @param conflicts the paths that git could not merge
     * @param unneeded whether the run was only for a conflict that does not exist
     */
    public record BaseMerge(List<String> conflicts, boolean unneeded) {}

    /** For a run with delivery, one repository and a direct network connection. */
    public static InitResult of(Checkout checkout) {
        return new InitResult(checkout, "", List.of(), Map.of(), List.of(), Map.of(), "", null);
    }
}
