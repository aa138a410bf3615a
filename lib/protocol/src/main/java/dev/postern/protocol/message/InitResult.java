package dev.postern.protocol.message;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * From init to the supervisor.
 *
 * @param checkout the delivered clone; null without delivery
 * @param otherClones the folders of the recipe's other repos, relative to the workspace
 * @param tokens the git tokens of a run without delivery, by variable
 * @param masked every spelling in which those tokens are in the agent's reach
 * @param network the variables for the chart's proxy and CA, which the Station and the recipe may overrule
 */
public record InitResult(
        @Nullable Checkout checkout,
        List<String> otherClones,
        Map<String, String> tokens,
        List<String> masked,
        Map<String, String> network) {}
