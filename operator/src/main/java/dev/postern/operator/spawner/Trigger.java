package dev.postern.operator.spawner;

import dev.postern.crds.agent.AgentSource;

/**
 * One way in which a spawner starts Agents. Every spawner gets its own instance of every trigger, which lives until
 * the spawner is deleted. Anything that must survive a restart of the operator belongs in the spawner's status.
 */
public interface Trigger {
    interface Factory {
        Trigger create(TriggerContext context);
    }

    /**
     * Starts the Agents that are due. It is also called if the spec does not use this trigger, so that work in
     * progress can be completed. If it throws, the reconciler retries with a backoff.
     *
     * <p>It runs on a thread that the other controllers need too. It may call the API server, but a call to any other
     * server must go through {@link TriggerContext#background}.
     */
    TriggerResult reconcile(SpawnerStore store);

    /** One of the spawner's Agents has ended or was deleted. A reconcile follows. It must not block. */
    default void onAgentFinished(AgentSource source) {}

    /** The forge has sent a signed delivery. A reconcile follows. It must not block. */
    default void onWebhook() {}

    /** Runs on a virtual thread after the spawner was deleted. The store holds the spawner's last state, in memory. */
    default void cleanUp(SpawnerStore store) {}
}
