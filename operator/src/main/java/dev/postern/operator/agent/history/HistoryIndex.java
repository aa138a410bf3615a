package dev.postern.operator.agent.history;

import dev.postern.client.OperatorConfig;
import dev.postern.crds.Labels;
import dev.postern.crds.agent.Agent;
import dev.postern.crds.agent.AgentStatus;
import dev.postern.crds.campaign.AgentCampaign;
import dev.postern.operator.cache.GitOpsOwnership;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;

/**
 * The finished Agents, kept in order as they change. Finding the expired ones takes time for those alone and for each
 * Station's history limit, however many Agents are stored.
 */
final class HistoryIndex {
    private final OperatorConfig.Retention retention;
    private final Map<String, Finished> byUid = new HashMap<>();
    private final Map<Key, History> histories = new HashMap<>();

    /** By the uid of each unfinished Agent, the Agent that it redelivers or continues. */
    private final Map<String, ResourceID> neededBy = new HashMap<>();

    /** Each recipe on each Station has one history of succeeded Agents and one of failed ones. */
    record Key(String namespace, String stationRef, AgentStatus.Phase phase) {
        static Key of(Agent agent) {
            return new Key(
                    agent.getMetadata().getNamespace(),
                    agent.getSpec().stationRef(),
                    agent.getStatus().phase());
        }
    }

    private record Finished(Agent agent, Instant completed, Instant retainedUntil) {
        String name() {
            return agent.getMetadata().getName();
        }
    }

    private static final class History {
        static final Comparator<Finished> NEWEST_FIRST = Comparator.comparing(Finished::completed)
                .thenComparing(Finished::name)
                .reversed();

        final NavigableSet<Finished> all = new TreeSet<>(NEWEST_FIRST);

        /** The Agents that may be deleted. Those that may not still count towards the limit. */
        final NavigableSet<Finished> deletable =
                new TreeSet<>(Comparator.comparing(Finished::retainedUntil).thenComparing(Finished::name));

        Stream<Agent> expired(int limit, Instant now) {
            if (all.size() <= limit) {
                return Stream.empty();
            }
            Finished newestPastLimit = all.stream().skip(limit).findFirst().orElseThrow();
            return deletable.stream()
                    .takeWhile(finished -> finished.retainedUntil().isBefore(now))
                    .filter(finished -> NEWEST_FIRST.compare(finished, newestPastLimit) >= 0)
                    .map(Finished::agent);
        }
    }

    HistoryIndex(OperatorConfig.Retention retention) {
        this.retention = retention;
    }

    synchronized void agentChanged(Agent agent, boolean exists) {
        String uid = agent.getMetadata().getUid();
        neededBy.remove(uid);
        Optional.ofNullable(byUid.remove(uid)).ifPresent(this::remove);
        if (!exists) {
            return;
        }
        Optional.ofNullable(agent.getSpec().redeliver())
                .or(() -> Optional.ofNullable(agent.getSpec().continues()))
                .filter(_ -> !agent.hasEnded())
                .ifPresent(earlier -> neededBy.put(
                        uid, new ResourceID(earlier, agent.getMetadata().getNamespace())));
        if (agent.hasEnded() && agent.getStatus().completedAt() != null && !agent.isMarkedForDeletion()) {
            Instant completed = Instant.parse(agent.getStatus().completedAt());
            add(new Finished(agent, completed, completed.plus(retentionOf(agent.getStatus()))));
        }
    }

    /** The Agents that are past both their history limit and their retention time, and that no other Agent needs. */
    synchronized List<Agent> expired(ToIntFunction<Key> limit, Instant now) {
        Set<ResourceID> needed = Set.copyOf(neededBy.values());
        return histories.entrySet().stream()
                .flatMap(history -> history.getValue().expired(limit.applyAsInt(history.getKey()), now))
                .filter(agent -> !needed.contains(ResourceID.fromResource(agent)))
                .toList();
    }

    private Duration retentionOf(AgentStatus status) {
        return Duration.ofMinutes(
                status.phase() == AgentStatus.Phase.FAILED || status.holdsKeptWork()
                        ? retention.failedMinutes()
                        : retention.succeededMinutes());
    }

    private void add(Finished finished) {
        byUid.put(finished.agent().getMetadata().getUid(), finished);
        History history = histories.computeIfAbsent(Key.of(finished.agent()), _ -> new History());
        history.all.add(finished);
        if (isDeletable(finished.agent())) {
            history.deletable.add(finished);
        }
    }

    /** A GitOps tool would apply its Agent again, and a campaign must first have stored its Agent's result. */
    private static boolean isDeletable(Agent agent) {
        boolean ofCampaign = agent.getMetadata().getOwnerReferences().stream()
                .anyMatch(owner -> owner.getKind().equals(HasMetadata.getKind(AgentCampaign.class)));
        return !GitOpsOwnership.manages(agent)
                && !agent.awaitsApproval()
                && (!ofCampaign || agent.getMetadata().getAnnotations().containsKey(Labels.RECORDED_ANNOTATION));
    }

    private void remove(Finished finished) {
        histories.computeIfPresent(Key.of(finished.agent()), (_, history) -> {
            history.all.remove(finished);
            history.deletable.remove(finished);
            return history.all.isEmpty() ? null : history;
        });
    }
}
