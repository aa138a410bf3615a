package dev.postern.operator.spawner.issues;

import static java.util.stream.Collectors.toSet;

import dev.postern.common.RunFailure;
import dev.postern.crds.Reason;
import dev.postern.crds.agent.Agent;
import dev.postern.crds.spawner.Claim;
import dev.postern.operator.spawner.SpawnerStore;
import dev.postern.operator.spawner.issues.claims.Claims;
import dev.postern.operator.spawner.issues.claims.DeferredFailure;
import dev.postern.operator.spawner.issues.claims.StatusText;
import dev.postern.protocol.event.Event;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Keeps the status comment of each issue current while its run waits or works. The end of a run is written with its other results. */
final class StatusComments {
    /** By issue, the text that is known to be on the forge. */
    private final Map<Long, String> shown = new HashMap<>();

    void update(Claims claims, DeferredFailure failure) throws RunFailure {
        List<Claim> inProgress = claims.all().stream()
                .filter(claim -> claim.hasRun() || claim.wantsRun())
                .toList();
        shown.keySet().retainAll(inProgress.stream().map(Claim::number).collect(toSet()));
        for (Claim claim : inProgress) {
            String text = textOf(claim, claims.store());
            // The round tells a new wait from the one before, after which the comment showed a result.
            String version = claim.round() + text;
            if (!version.equals(shown.get(claim.number()))) {
                failure.attempt(() -> {
                    if (claim.hasRun()) {
                        claims.comments().showStatusOfRun(claim, text);
                    } else {
                        claims.comments().showStatus(claim.number(), text);
                    }
                    shown.put(claim.number(), version);
                });
            }
        }
    }

    private static String textOf(Claim claim, SpawnerStore store) {
        if (!claim.hasRun()) {
            return StatusText.queued(!store.mayStartRuns());
        }
        Optional<Agent> agent = store.cachedUnfinishedAgents()
                .filter(found -> found.getMetadata().getName().equals(claim.agent()))
                .findFirst();
        return StatusText.running(
                claim,
                agent.flatMap(Agent::reason),
                agent.filter(found -> isChecking(found, store)).isPresent());
    }

    /** The agent's container waits while the verifier works, so only the courier's log tells the two apart. */
    private static boolean isChecking(Agent agent, SpawnerStore store) {
        return agent.hasReason(Reason.DELIVERING)
                || (agent.hasReason(Reason.AGENT_RUNNING)
                        && Event.last(store.lastLineOfCourier(agent), Event.Check.class)
                                .filter(check ->
                                        check.round() > 0 && check.status() == Event.Lifecycle.Progress.STARTED)
                                .isPresent());
    }
}
