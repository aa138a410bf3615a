package dev.postern.operator.campaign;

import dev.postern.crds.Labels;
import dev.postern.crds.agent.Agent;
import dev.postern.crds.campaign.AgentCampaign;
import dev.postern.operator.cache.InformerStore;
import dev.postern.planner.metadata.OwnerReferences;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;

/** Indexes the cached Agents whose results their campaigns have yet to store, and wakes a campaign when one appears, ends or is deleted. */
final class UnrecordedAgents implements InformerStore.Listener<Agent> {

    private final Map<ResourceID, Map<String, Agent>> byCampaign = new HashMap<>();
    private final Consumer<ResourceID> wake;

    UnrecordedAgents(Consumer<ResourceID> wake) {
        this.wake = wake;
    }

    static boolean isRecorded(Agent agent) {
        return agent.getMetadata().getAnnotations().containsKey(Labels.RECORDED_ANNOTATION);
    }

    /** Returns them by name, oldest first. */
    synchronized Map<String, Agent> of(AgentCampaign campaign) {
        Map<String, Agent> agents =
                new LinkedHashMap<>(byCampaign.getOrDefault(ResourceID.fromResource(campaign), Map.of()));
        agents.values().removeIf(agent -> !OwnerReferences.mayBelongTo(agent, campaign));
        return agents;
    }

    @Override
    public void changed(Agent agent, boolean exists) {
        String name = agent.getMetadata().getLabels().get(Labels.CAMPAIGN);
        if (name != null) {
            ResourceID campaign = new ResourceID(name, agent.getMetadata().getNamespace());
            if (update(campaign, agent, exists && !isRecorded(agent)) || (!exists && agent.awaitsApproval())) {
                wake.accept(campaign);
            }
        }
    }

    /** Returns whether the campaign has anything to do about the change. */
    private synchronized boolean update(ResourceID campaign, Agent agent, boolean belongs) {
        Map<String, Agent> agents = byCampaign.computeIfAbsent(campaign, _ -> new LinkedHashMap<>());
        String name = agent.getMetadata().getName();
        Agent before = belongs ? agents.put(name, agent) : agents.remove(name);
        if (agents.isEmpty()) {
            byCampaign.remove(campaign);
        }
        return belongs ? before == null || agent.hasEnded() != before.hasEnded() : before != null;
    }
}
