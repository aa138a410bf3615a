package dev.postern.planner.resolve;

import dev.postern.crds.definition.Recipe;
import dev.postern.crds.definition.VerifySpec;
import dev.postern.planner.run.DeliverySettings;
import dev.postern.planner.run.ResolvedStation;
import dev.postern.protocol.command.ShellStep;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import io.fabric8.kubernetes.api.model.ResourceRequirementsBuilder;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads the commands that a recipe runs besides its agent. */
final class StepResolver {
    private StepResolver() {}

    /** The setup may take as long as the whole run, since it counts against the run's deadline. */
    static Optional<ShellStep> setup(Recipe recipe, ResolvedStation station) {
        return recipe.setup().isEmpty()
                ? Optional.empty()
                : Optional.of(new ShellStep(
                        ShellStep.SETUP, recipe.setup(), station.deadline().toSeconds()));
    }

    static Optional<DeliverySettings.Verifier> verifier(Recipe recipe, ResolvedStation station) {
        return Optional.ofNullable(recipe.verify())
                .map(verify -> new DeliverySettings.Verifier(
                        setup(recipe, station).orElse(null),
                        verify.checks().stream().map(StepResolver::check).toList(),
                        resources(verify.resources()),
                        verify.onFailure() == VerifySpec.OnFailure.DRAFT));
    }

    private static ShellStep check(VerifySpec.Check check) {
        return new ShellStep(
                check.name(),
                List.of(check.run()),
                Duration.ofMinutes(check.timeoutMinutes()).toSeconds());
    }

    private static ResourceRequirements resources(VerifySpec.@Nullable VerifierResources own) {
        return own == null
                ? new ResourceRequirements()
                : new ResourceRequirementsBuilder()
                        .withRequests(own.requests())
                        .withLimits(own.limits())
                        .build();
    }
}
