package dev.postern.operator.campaign;

import dev.postern.client.ForgeAccess;
import dev.postern.client.OperatorConfig;
import dev.postern.crds.campaign.AgentCampaign;
import dev.postern.operator.cache.Caches;
import dev.postern.operator.reconcile.BackgroundCalls;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.time.Clock;

/** What all campaigns of a controller share. */
record CampaignContext(
        KubernetesClient client,
        OperatorConfig config,
        ForgeAccess forges,
        Caches caches,
        BackgroundCalls<AgentCampaign, ForgeCalls.Answer> background,
        Clock clock) {}
