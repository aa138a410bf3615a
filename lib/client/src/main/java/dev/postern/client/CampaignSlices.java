package dev.postern.client;

import dev.postern.crds.Labels;
import dev.postern.crds.campaign.AgentCampaign;
import dev.postern.crds.campaign.AgentCampaignSlice;
import dev.postern.crds.campaign.CampaignRepo;
import dev.postern.planner.metadata.OwnerReferences;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.Comparator;
import java.util.List;

/** Reads the stored progress of a campaign. */
public final class CampaignSlices {

    private CampaignSlices() {}

    /** Returns the slices in the order of their index. A slice without an owner counts too, since a restore from a backup removes owners. */
    public static List<AgentCampaignSlice> of(KubernetesClient client, AgentCampaign campaign) {
        return client
                .resources(AgentCampaignSlice.class)
                .inNamespace(campaign.getMetadata().getNamespace())
                .withLabel(Labels.CAMPAIGN, campaign.getMetadata().getName())
                .list()
                .getItems()
                .stream()
                .filter(slice -> OwnerReferences.mayBelongTo(slice, campaign))
                .sorted(Comparator.comparingInt(slice -> slice.getSpec().index()))
                .toList();
    }

    public static List<CampaignRepo> reposOf(KubernetesClient client, AgentCampaign campaign) {
        return of(client, campaign).stream()
                .flatMap(slice -> slice.getSpec().repos().stream())
                .toList();
    }
}
