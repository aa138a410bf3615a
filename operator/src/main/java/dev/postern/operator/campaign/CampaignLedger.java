package dev.postern.operator.campaign;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.postern.client.CampaignSlices;
import dev.postern.crds.Labels;
import dev.postern.crds.campaign.AgentCampaign;
import dev.postern.crds.campaign.AgentCampaignSlice;
import dev.postern.crds.campaign.CampaignRepo;
import dev.postern.crds.campaign.CampaignStatus;
import dev.postern.operator.reconcile.OptimisticWrites;
import dev.postern.planner.metadata.ObjectNames;
import dev.postern.planner.metadata.OwnerReferences;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The state of each repository of one campaign, in memory and in its slices. Only the slices that have changed are written, each over the
 * version that was read. After a write has failed, discard the instance.
 */
final class CampaignLedger {

    static final int REPOS_PER_SLICE = 50;

    private final KubernetesClient client;
    private final AgentCampaign campaign;
    private final List<Slice> slices = new ArrayList<>();
    private final Map<String, Slice> slicesById = new HashMap<>();

    private static final class Slice {
        final int index;
        final Map<String, CampaignRepo> repos = new LinkedHashMap<>();
        final String name;

        @Nullable
        String storedVersion;

        boolean changed;

        Slice(int index, String name) {
            this.index = index;
            this.name = name;
        }
    }

    private CampaignLedger(KubernetesClient client, AgentCampaign campaign) {
        this.client = client;
        this.campaign = campaign;
    }

    /** Returns empty if a slice has been deleted, since its repositories would then run again. */
    static Optional<CampaignLedger> load(KubernetesClient client, AgentCampaign campaign) {
        CampaignLedger ledger = new CampaignLedger(client, campaign);
        for (AgentCampaignSlice stored : CampaignSlices.of(client, campaign)) {
            if (stored.getSpec().index() != ledger.slices.size()) {
                return Optional.empty();
            }
            Slice slice =
                    new Slice(stored.getSpec().index(), stored.getMetadata().getName());
            slice.storedVersion = stored.getMetadata().getResourceVersion();
            slice.changed = !stored.hasOwnerReferenceFor(campaign);
            ledger.slices.add(slice);
            stored.getSpec().repos().forEach(repo -> {
                slice.repos.put(repo.id(), repo);
                ledger.slicesById.put(repo.id(), slice);
            });
        }
        int expected =
                requireNonNullElse(campaign.getStatus(), CampaignStatus.NONE).slices();
        return Optional.of(ledger).filter(_ -> ledger.slices.size() >= expected);
    }

    List<CampaignRepo> all() {
        List<CampaignRepo> all = new ArrayList<>(slicesById.size());
        slices.forEach(slice -> all.addAll(slice.repos.values()));
        return all;
    }

    Optional<CampaignRepo> find(String id) {
        return Optional.ofNullable(slicesById.get(id)).map(slice -> slice.repos.get(id));
    }

    int sliceCount() {
        return slices.size();
    }

    void put(CampaignRepo repo) {
        Slice slice = slicesById.computeIfAbsent(repo.id(), _ -> sliceWithRoom());
        slice.changed |= !repo.equals(slice.repos.put(repo.id(), repo));
    }

    void remove(CampaignRepo repo) {
        Slice slice = requireNonNull(slicesById.remove(repo.id()));
        slice.repos.remove(repo.id());
        slice.changed = true;
    }

    private Slice sliceWithRoom() {
        return slices.stream()
                .filter(slice -> slice.repos.size() < REPOS_PER_SLICE)
                .findFirst()
                .orElseGet(() -> {
                    ObjectMeta owner = campaign.getMetadata();
                    slices.add(new Slice(
                            slices.size(),
                            owner.getName() + "-"
                                    + ObjectNames.hash(owner.getUid()).substring(0, 10) + "-" + slices.size()));
                    return slices.getLast();
                });
    }

    void store() {
        for (Slice slice : slices) {
            if (slice.changed) {
                slice.storedVersion = write(slice);
                slice.changed = false;
            }
        }
    }

    private String write(Slice slice) {
        AgentCampaignSlice object = new AgentCampaignSlice();
        object.setMetadata(new ObjectMetaBuilder()
                .withName(slice.name)
                .withNamespace(campaign.getMetadata().getNamespace())
                .withResourceVersion(slice.storedVersion)
                .addToLabels(Labels.CAMPAIGN, campaign.getMetadata().getName())
                .addToOwnerReferences(OwnerReferences.controlledBy(campaign))
                .build());
        object.setSpec(new AgentCampaignSlice.Spec(slice.index, List.copyOf(slice.repos.values())));
        return (slice.storedVersion == null
                        ? OptimisticWrites.create(client, object)
                        : OptimisticWrites.update(client, object))
                .orElseThrow(() -> new IllegalStateException(
                        "something else has changed or deleted the AgentCampaignSlice " + slice.name))
                .getResourceVersion();
    }
}
