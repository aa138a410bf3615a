package dev.postern.planner.pod;

import dev.postern.planner.container.RunContainers;
import dev.postern.planner.run.ResolvedRecipe;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import io.fabric8.kubernetes.api.model.Volume;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;

/** Gives Postern's own scratch volumes a size limit, so that no run can fill its node. */
final class VolumeLimits {
    private static final String STORAGE = "ephemeral-storage";

    private VolumeLimits() {}

    /**
     * The limit is the agent's, which the kubelet also applies to the pod as a whole. The volumes have it too, because a
     * redelivery has no agent, and a Station that only requests storage has no such limit.
     */
    static Optional<Quantity> of(ResolvedRecipe recipe) {
        ResourceRequirements agent =
                RunContainers.named(RunContainers.AGENT).orElseThrow().resources(recipe);
        return Optional.ofNullable(agent.getLimits().get(STORAGE))
                .or(() -> Optional.ofNullable(recipe.settings()
                                .resources()
                                .agent()
                                .getLimits()
                                .get(STORAGE))
                        .flatMap(ofChart -> Stream.concat(
                                        Stream.of(ofChart),
                                        Stream.ofNullable(agent.getRequests().get(STORAGE)))
                                .max(Comparator.naturalOrder())));
    }

    static void apply(Quantity limit, Volume volume) {
        if (volume.getEmptyDir() != null) {
            volume.getEmptyDir().setSizeLimit(limit);
        }
    }
}
