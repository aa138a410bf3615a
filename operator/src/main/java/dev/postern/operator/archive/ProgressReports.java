package dev.postern.operator.archive;

import dev.postern.crds.Reason;
import dev.postern.crds.agent.Agent;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;

/** Chooses when to report the state of a run that has not ended. A state is reported once it has lasted, so a run that passes through it quickly costs no request. */
final class ProgressReports {
    /** By the uid of each unfinished Agent, its latest reason. */
    private final Map<String, Reason> reasons = new HashMap<>();

    private Map<String, Agent> justChanged = new HashMap<>();
    private Map<String, Agent> changedEarlier = new HashMap<>();

    synchronized void agentChanged(Agent agent, boolean exists) {
        String uid = agent.getMetadata().getUid();
        Reason reason = agent.reason().filter(_ -> exists && !agent.hasEnded()).orElse(null);
        if (reason == null) {
            reasons.remove(uid);
            justChanged.remove(uid);
            changedEarlier.remove(uid);
        } else if (reasons.put(uid, reason) != reason) {
            justChanged.put(uid, agent);
            changedEarlier.remove(uid);
        }
    }

    /** Returns the Agents whose reason changed before the previous call, and not since. */
    synchronized Collection<Agent> takeLasting() {
        Collection<Agent> lasting = changedEarlier.values();
        changedEarlier = justChanged;
        justChanged = new HashMap<>();
        return lasting;
    }
}
