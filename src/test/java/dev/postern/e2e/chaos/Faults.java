package dev.postern.e2e.chaos;

import dev.postern.crds.agent.Agent;
import dev.postern.e2e.fixtures.Cluster;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Supplier;

/** Injects each kind of fault in turn, in a seeded order. */
final class Faults {
    enum Kind {
        KILL_OPERATOR,
        STOP_OPERATOR,
        KILL_ARCHIVE,
        RESTART_API,
        CUT_WATCHES,
        STOP_FORGE,
        DELETE_POD,
        FORCE_DELETE_POD,
        DELETE_JOB
    }

    private final Random random;
    private final FaultyForge forge;
    private final Deque<Kind> due = new ArrayDeque<>();
    private final Map<Kind, Integer> injected = new EnumMap<>(Kind.class);
    private final Set<String> deletedRuns = new HashSet<>();

    Faults(long seed, FaultyForge forge) {
        this.random = new Random(seed);
        this.forge = forge;
    }

    Map<Kind, Integer> injected() {
        return injected;
    }

    boolean hasInjectedEachKind() {
        return injected.size() == Kind.values().length;
    }

    /** Returns the Agents whose pod or Job was deleted. No other may fail. */
    Set<String> deletedRuns() {
        return deletedRuns;
    }

    void injectNext(Supplier<List<Agent>> agents) {
        if (due.isEmpty()) {
            List<Kind> round = new ArrayList<>(List.of(Kind.values()));
            Collections.shuffle(round, random);
            due.addAll(round);
        }
        Cluster.sh("sleep " + random.nextInt(3000) / 1000.0);
        Kind kind = due.remove();
        injected.merge(kind, 1, Integer::sum);
        System.out.println(Instant.now() + " injecting " + kind);
        switch (kind) {
            case KILL_OPERATOR -> Cluster.kill(Cluster.leader());
            case STOP_OPERATOR -> Cluster.CLIENT.resource(Cluster.leader()).delete();
            case KILL_ARCHIVE -> {
                Cluster.kill(Cluster.awaitArchive());
                // A commit is lost if the archive is down while its pod is deleted without a grace period.
                Cluster.awaitArchive();
            }
            case RESTART_API ->
                Cluster.sh("$CLUSTER restart-api; sleep 1; until kubectl get --raw /readyz; do sleep 0.5; done");
            case CUT_WATCHES ->
                Cluster.sh("$CLUSTER reset-connections "
                        + Cluster.leader().getStatus().getPodIP());
            case STOP_FORGE -> forge.goDownFor(Duration.ofSeconds(3 + random.nextInt(12)));
            case DELETE_POD -> deleteOfOneRun("pod", agents.get());
            case FORCE_DELETE_POD -> deleteOfOneRun("pod --force --grace-period 0", agents.get());
            case DELETE_JOB -> deleteOfOneRun("job", agents.get());
        }
    }

    private void deleteOfOneRun(String what, List<Agent> agents) {
        List<Agent> running = agents.stream()
                .filter(agent -> agent.hasStarted() && !agent.hasEnded())
                .toList();
        int choice = random.nextInt(Integer.MAX_VALUE);
        if (!running.isEmpty()) {
            String name = running.get(choice % running.size()).getMetadata().getName();
            deletedRuns.add(name);
            Cluster.sh("kubectl delete %s --wait=false --selector agents.re-cinq.com/agent=%s".formatted(what, name));
        }
    }
}
