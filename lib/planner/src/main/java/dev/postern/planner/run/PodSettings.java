package dev.postern.planner.run;

import dev.postern.common.net.NetworkSettings;
import io.fabric8.kubernetes.api.model.LocalObjectReference;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import java.util.List;

/** What the chart says about every run pod. */
public record PodSettings(
        String image,
        String imagePullPolicy,
        List<LocalObjectReference> imagePullSecrets,
        ContainerResources resources,
        NetworkSettings network) {
    /** @param agent the defaults for each resource that the Station does not name */
    public record ContainerResources(
            ResourceRequirements init,
            ResourceRequirements agent,
            ResourceRequirements gateway,
            ResourceRequirements courier) {}
}
