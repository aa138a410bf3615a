package dev.postern.operator.spawner;

import dev.postern.client.ForgeAccess;
import dev.postern.client.OperatorConfig;
import dev.postern.crds.spawner.AgentSpawner;
import dev.postern.operator.reconcile.BackgroundCalls;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.time.Clock;

/**
 * What the operator offers to a trigger.
 *
 * @param background runs one slow call at a time for each spawner; every kind of trigger has its own instance
 */
public record TriggerContext(
        KubernetesClient client,
        OperatorConfig config,
        Clock clock,
        ForgeAccess forges,
        BackgroundCalls<AgentSpawner, TriggerResult> background) {}
