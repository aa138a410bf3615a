package dev.postern.operator.campaign;

import static java.util.Objects.requireNonNullElse;

import dev.postern.common.text.Json;
import dev.postern.common.text.Text;
import dev.postern.crds.Reason;
import dev.postern.crds.campaign.AgentCampaign;
import dev.postern.crds.campaign.CampaignRepo;
import dev.postern.crds.campaign.CampaignStatus;
import dev.postern.operator.reconcile.Conditions;
import dev.postern.operator.reconcile.Health;
import dev.postern.operator.reconcile.KubernetesEvents;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reports one campaign's progress in its status, its Events and the metrics. */
final class CampaignReporter {

    private final KubernetesClient client;
    private final MeterRegistry meters;
    private final Clock clock;
    private final List<Meter> gauges = new ArrayList<>();

    /** The cache may not show the latest write yet. */
    private volatile CampaignStatus written;

    CampaignReporter(KubernetesClient client, MeterRegistry meters, Clock clock, AgentCampaign campaign) {
        this.client = client;
        this.meters = meters;
        this.clock = clock;
        this.written = requireNonNullElse(campaign.getStatus(), CampaignStatus.NONE);
        Tags tags = Tags.of(
                "run_namespace",
                campaign.getMetadata().getNamespace(),
                "campaign",
                campaign.getMetadata().getName());
        for (CampaignRepo.State state : CampaignRepo.State.values()) {
            gauges.add(Gauge.builder(
                            "postern.campaign.repositories",
                            () -> Optional.ofNullable(written.counts())
                                    .map(counts -> counts.in(state))
                                    .orElse(0))
                    .description("A campaign's repositories in each state")
                    .tags(tags)
                    .tag("state", state.lowerCase())
                    .register(meters));
        }
        gauges.add(Gauge.builder("postern.campaign.cost.usd", () -> written.costUsd())
                .description("What a campaign's runs have cost")
                .tags(tags)
                .register(meters));
        gauges.add(Gauge.builder("postern.campaign.stalled", () -> isStalled(written) ? 1 : 0)
                .description("Whether a campaign cannot go on until someone acts")
                .tags(tags)
                .register(meters));
    }

    void report(AgentCampaign campaign, CampaignProgress progress) {
        CampaignProgress.State state = progress.state();
        // After a restart, the conditions stay as they are until the repositories have been listed again.
        boolean isCurrent = campaign.getMetadata().getGeneration().equals(written.observedGeneration());
        write(
                campaign,
                state.reason() == Reason.LISTING_REPOSITORIES && isCurrent ? null : state,
                progress.counts(),
                progress.costUsd(),
                progress.slices());
    }

    /** The rest of the status stays as it is. */
    void report(AgentCampaign campaign, Health.Failure failure) {
        write(campaign, CampaignProgress.State.of(failure), written.counts(), written.costUsd(), written.slices());
    }

    /** @param state null to leave the conditions as they are */
    private void write(
            AgentCampaign campaign,
            CampaignProgress.@Nullable State state,
            CampaignStatus.@Nullable Counts counts,
            double costUsd,
            int slices) {
        CampaignStatus before = written;
        Long generation = campaign.getMetadata().getGeneration();
        CampaignStatus status = new CampaignStatus(
                state == null
                        ? before.conditions()
                        : new Conditions(
                                        before.conditions(),
                                        generation,
                                        state.reason(),
                                        Text.singleLine(state.message()),
                                        clock)
                                .of(state.ready(), state.reconciling()),
                generation,
                counts,
                costUsd,
                slices);
        if (status.equals(before)) {
            return;
        }
        client.resource(campaign)
                .subresource("status")
                .patch(
                        PatchContext.of(PatchType.JSON_MERGE),
                        Json.write(Map.of(
                                "metadata", Map.of("uid", campaign.getMetadata().getUid()), "status", status)));
        written = status;
        if (state != null
                && before.conditions().stream()
                        .noneMatch(condition ->
                                condition.getReason().equals(state.reason().value()))) {
            KubernetesEvents.record(
                    client,
                    KubernetesEvents.about(
                            campaign,
                            state.reason() + campaign.getMetadata().getResourceVersion(),
                            state.isStalled() ? "Warning" : "Normal",
                            state.reason(),
                            status.conditions().getFirst().getMessage(),
                            clock.instant()));
        }
    }

    void removeMetrics() {
        gauges.forEach(meters::remove);
    }

    private static boolean isStalled(CampaignStatus status) {
        return status.conditions().stream()
                .anyMatch(condition -> condition.getType().equals("Stalled")
                        && condition.getStatus().equals("True"));
    }
}
