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
 */
public record InitResult(
        @Nullable Checkout checkout,
        String earlierSummary,
        List<String> otherClones,
        Map<String, String> tokens,
        List<String> masked,
        Map<String, String> network) {
    /** For a run with delivery, one repository and a direct network connection. */
    public static InitResult of(Checkout checkout) {
        return new InitResult(checkout, "", List.of(), Map.of(), List.of(), Map.of());
    }
}
