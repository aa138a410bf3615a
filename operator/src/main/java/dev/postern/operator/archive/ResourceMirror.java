package dev.postern.operator.archive;

import dev.postern.crds.CheckedResource;
import dev.postern.crds.campaign.AgentCampaign;
import dev.postern.crds.campaign.AgentCampaignSlice;
import dev.postern.crds.campaign.CampaignRepo;
import dev.postern.operator.cache.Caches;
import dev.postern.operator.cache.InformerStore;
import dev.postern.protocol.archive.ResourceSummary;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.stream.Gatherers;
import java.util.stream.Stream;

/** Keeps the archive's summaries of the recipes, Stations, spawners, budgets and campaigns current. It sends only those that have changed. */
final class ResourceMirror {
    /** The archive is asked this often which summaries it lacks, as it would with a new database. */
    private static final Duration CHECK_INTERVAL = Duration.ofMinutes(1);

    private static final int REPOS_PER_SUMMARY = 50;
    private static final int BATCH = 50;

    private final ArchiveClient archive;
    private final Caches caches;
    private final Optional<String> namespace;
    private final Clock clock;
    private final List<InformerStore<? extends CheckedResource<?, ?>>> stores;
    private final ResourceSummaries summaries = new ResourceSummaries();
    private final Map<String, List<CampaignRepo>> reposByCampaignUid = new ConcurrentHashMap<>();

    /** For each summary in the archive, the version that it was made from. */
    private final Map<ResourceSummary.Key, Object> sent = new HashMap<>();

    private final AtomicBoolean changed = new AtomicBoolean();
    private Instant nextCheck = Instant.MIN;

    private record Source(Object version, Supplier<ResourceSummary> summary) {}

    ResourceMirror(ArchiveClient archive, Caches caches, Optional<String> namespace, Clock clock) {
        this.archive = archive;
        this.caches = caches;
        this.namespace = namespace;
        this.clock = clock;
        this.stores =
                List.of(caches.recipes(), caches.stations(), caches.spawners(), caches.budgets(), caches.campaigns());
        stores.forEach(store -> store.listen((_, _) -> changed.set(true)));
    }

    void campaignChanged(AgentCampaign campaign, List<CampaignRepo> repos) {
        reposByCampaignUid.put(campaign.getMetadata().getUid(), repos);
        changed.set(true);
    }

    /** After a failure, the next call sends what is left. */
    synchronized void send() throws IOException {
        boolean isCheckDue = !clock.instant().isBefore(nextCheck);
        if (!changed.getAndSet(false) && !isCheckDue) {
            return;
        }
        Instant followingCheck = isCheckDue ? clock.instant().plus(CHECK_INTERVAL) : nextCheck;
        nextCheck = Instant.MIN;
        Map<ResourceSummary.Key, Source> sources = sources();
        if (sent.keySet().retainAll(sources.keySet()) || isCheckDue) {
            ResourceSummary.Key[] absent = archive.post(
                    "/resources/inventory",
                    new ResourceSummary.Inventory(namespace.orElse(null), List.copyOf(sources.keySet())),
                    ResourceSummary.Key[].class);
            Stream.of(absent).forEach(sent::remove);
        }
        sources.entrySet().removeIf(source -> source.getValue().version().equals(sent.get(source.getKey())));
        for (var batch :
                sources.entrySet().stream().gather(Gatherers.windowFixed(BATCH)).toList()) {
            archive.post(
                    "/resources",
                    batch.stream()
                            .map(source -> source.getValue().summary().get())
                            .toList());
            batch.forEach(source -> sent.put(source.getKey(), source.getValue().version()));
        }
        nextCheck = followingCheck;
    }

    private Map<ResourceSummary.Key, Source> sources() {
        Map<ResourceSummary.Key, Source> sources = new HashMap<>();
        stores.forEach(store -> store.values()
                .forEach(object -> sources.put(
                        ResourceSummaries.keyOf(object),
                        new Source(object.getMetadata().getResourceVersion(), () -> summaries.of(object)))));
        Set<String> campaigns = new HashSet<>();
        caches.campaigns().values().forEach(campaign -> {
            ObjectMeta metadata = campaign.getMetadata();
            campaigns.add(metadata.getUid());
            List<CampaignRepo> all = reposByCampaignUid.getOrDefault(metadata.getUid(), List.of());
            for (int start = 0; start < all.size(); start += REPOS_PER_SUMMARY) {
                List<CampaignRepo> repos =
                        List.copyOf(all.subList(start, Math.min(all.size(), start + REPOS_PER_SUMMARY)));
                var key = new ResourceSummary.Key(
                        metadata.getNamespace(),
                        HasMetadata.getKind(AgentCampaignSlice.class),
                        metadata.getName() + "/" + start);
                sources.put(key, new Source(repos, () -> ResourceSummaries.ofRepos(key, repos)));
            }
        });
        reposByCampaignUid.keySet().retainAll(campaigns);
        return sources;
    }
}
