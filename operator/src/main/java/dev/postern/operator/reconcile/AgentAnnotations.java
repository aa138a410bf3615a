package dev.postern.operator.reconcile;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.postern.common.text.Json;
import dev.postern.crds.Labels;
import dev.postern.crds.agent.Agent;
import io.fabric8.kubernetes.client.KubernetesClient;
import org.jspecify.annotations.Nullable;

/** The operator's marks on Agents. They are annotations, because a GitOps tool would revert a change to the spec. */
public record AgentAnnotations(KubernetesClient client) {

    /** Lets an Agent start that its spawner or its campaign has created. */
    public void release(Agent agent) {
        set(agent, Labels.HOLD_ANNOTATION, null);
    }

    /** From then on, history and the archive's retention treat the held work like any other kept work. */
    public void endHold(Agent held, Agent successor) {
        if (held.awaitsApproval()) {
            set(held, Labels.HOLD_ENDED_BY_ANNOTATION, successor.getMetadata().getName());
        }
    }

    /**
     * It does nothing to an Agent that has been deleted, and never changes a later one of the same name.
     *
     * @param value null to remove the annotation
     */
    public void set(Agent agent, String name, @Nullable String value) {
        ObjectNode patch = Json.MAPPER.createObjectNode();
        patch.putObject("metadata")
                .put("uid", agent.getMetadata().getUid())
                .putObject("annotations")
                .put(name, value);
        OptimisticWrites.mergePatch(client, agent, patch);
    }
}
