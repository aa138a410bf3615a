package dev.postern.planner.pod;

import dev.postern.crds.Api;
import dev.postern.planner.field.OptionalText;
import io.fabric8.kubernetes.api.model.NodeSelectorRequirement;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodSpecBuilder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What every run pod needs of the scheduler, on top of what its Station asks. */
public final class PodScheduling {
    /** The scheduling gate that holds a pod back until its Agent's status names it. */
    public static final String GATE = Api.GROUP + "/recorded";

    /** By default, Kubernetes would wait five minutes before it evicts a pod from a lost node. */
    private static final long LOST_NODE_SECONDS = 60;

    private static final List<String> LOST_NODE_TAINTS =
            List.of("node.kubernetes.io/not-ready", "node.kubernetes.io/unreachable");

    private static final String ARCHITECTURE_LABEL = "kubernetes.io/arch";

    private PodScheduling() {}

    /** @param architecture the only one that Postern's images run on; null if that is not known */
    static PodSpecBuilder appliedTo(PodSpec station, @Nullable String architecture) {
        PodSpecBuilder pod = station.edit().addNewSchedulingGate(GATE);
        if (architecture != null && !station.getNodeSelector().containsKey(ARCHITECTURE_LABEL)) {
            pod.addToNodeSelector(ARCHITECTURE_LABEL, architecture);
        }
        LOST_NODE_TAINTS.stream()
                .filter(taint -> station.getTolerations().stream().noneMatch(own -> taint.equals(own.getKey())))
                .forEach(taint -> pod.addNewToleration("NoExecute", taint, "Exists", LOST_NODE_SECONDS, null));
        // A gated pod cannot name its node, so it asks the scheduler for that one, whatever its taints.
        OptionalText.of(station.getNodeName())
                .ifPresent(node -> pod.withNodeName(null)
                        .addNewToleration("NoSchedule", null, "Exists", null, null)
                        .withNewAffinity()
                        .withNewNodeAffinity()
                        .withNewRequiredDuringSchedulingIgnoredDuringExecution()
                        .addNewNodeSelectorTerm()
                        .addToMatchFields(new NodeSelectorRequirement("metadata.name", "In", List.of(node)))
                        .endNodeSelectorTerm()
                        .endRequiredDuringSchedulingIgnoredDuringExecution()
                        .endNodeAffinity()
                        .endAffinity());
        return pod;
    }
}
