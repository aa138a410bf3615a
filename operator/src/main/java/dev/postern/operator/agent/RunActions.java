package dev.postern.operator.agent;

import dev.postern.common.text.Json;
import dev.postern.crds.agent.Agent;
import dev.postern.operator.agent.diagnosis.PodState;
import dev.postern.operator.cache.InformerStore;
import dev.postern.operator.reconcile.AgentAnnotations;
import dev.postern.planner.pod.PodScheduling;
import io.fabric8.kubernetes.api.model.DeletionPropagation;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.net.HttpURLConnection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** The changes that the operator makes after launching a run: to its pod, its Job, and the Agent that it redelivers. */
record RunActions(KubernetesClient client, InformerStore<Agent> agents) {
    private static final long EXPIRED_DEADLINE = 1;

    void perform(Decision.PodAction action, PodState pod) {
        switch (action) {
            case NONE -> {}
            case REMOVE_SCHEDULING_GATE ->
                patchSpec(pod, "schedulingGates", List.of(Map.of("name", PodScheduling.GATE, "$patch", "delete")));
            case STOP -> stop(pod);
        }
    }

    /** Call this before the redelivery's status says that it has succeeded, so that a crash cannot come between the two. */
    void endHoldOfRedelivered(Agent agent) {
        Optional.ofNullable(agent.getSpec().redeliver())
                .flatMap(name -> agents.find(agent.getMetadata().getNamespace(), name))
                .ifPresent(original -> new AgentAnnotations(client).endHold(original, agent));
    }

    void delete(Job job) {
        client.resource(job)
                .withPropagationPolicy(DeletionPropagation.BACKGROUND)
                .delete();
    }

    /** The kubelet stops a pod that is past its deadline and keeps its logs, which it would not after a deletion. */
    private void stop(PodState pod) {
        if (!Objects.equals(pod.pod().getSpec().getActiveDeadlineSeconds(), EXPIRED_DEADLINE)) {
            patchSpec(pod, "activeDeadlineSeconds", EXPIRED_DEADLINE);
        }
    }

    private void patchSpec(PodState pod, String field, Object value) {
        try {
            client.resource(pod.pod())
                    .patch(
                            PatchContext.of(PatchType.STRATEGIC_MERGE),
                            Json.write(Map.of("spec", Map.of(field, value))));
        } catch (KubernetesClientException e) {
            if (e.getCode() != HttpURLConnection.HTTP_NOT_FOUND) {
                throw e;
            }
        }
    }
}
