package dev.postern.supervisor;

import dev.postern.agents.spi.AgentOutcome;
import dev.postern.common.secrets.SecretMasker;
import dev.postern.protocol.plan.PodPaths;
import dev.postern.sinks.EventPublisher;
import dev.postern.supervisor.confinement.ProcessStarter;
import java.util.concurrent.CompletableFuture;

/**
 * What every part of the supervisor uses.
 *
 * @param interruption completed by whatever ends the agent early: the deadline, a signal, the gateway, or an unrecoverable error of its CLI
 */
record RunServices(
        PodPaths paths,
        ProcessStarter starter,
        EventPublisher events,
        SecretMasker masker,
        CompletableFuture<AgentOutcome> interruption) {}
