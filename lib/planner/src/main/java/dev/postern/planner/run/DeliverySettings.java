package dev.postern.planner.run;

import dev.postern.protocol.command.ShellStep;
import dev.postern.protocol.plan.Author;
import dev.postern.protocol.plan.Policy;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The part of delivery that is the same for every run of a recipe.
 *
 * @param apiUrl the API of the forge that has the first repository
 * @param commitChanges whether the supervisor commits what the agent leaves uncommitted
 * @param signingKey a key of {@code agent-secrets}
 * @param verifier null for a recipe without {@code verify}
 */
public record DeliverySettings(
        URI apiUrl,
        Policy policy,
        Author author,
        boolean commitChanges,
        @Nullable String signingKey,
        int maxRounds,
        @Nullable Verifier verifier,
        Duration timeout) {

    /**
     * @param setup null if the recipe has none
     * @param resources only those that the recipe sets
     */
    public record Verifier(
            @Nullable ShellStep setup, List<ShellStep> checks, ResourceRequirements resources, boolean draftOnFailure) {
        /** For the checkout, and for steps that ignore the signal at their time limit. */
        private static final Duration MARGIN = Duration.ofMinutes(10);

        /** The longest that one commit may take. */
        public Duration timeout() {
            return MARGIN.plusSeconds(Stream.concat(Stream.ofNullable(setup), checks.stream())
                    .mapToLong(ShellStep::timeoutSeconds)
                    .sum());
        }
    }
}
