package dev.postern.operator.spawner;

import dev.postern.crds.Agent;
import dev.postern.crds.AgentSpawner;
import dev.postern.crds.Api;
import dev.postern.crds.SpawnerSpec;
import dev.postern.forge.Credentials;
import dev.postern.forge.Http;
import dev.postern.forge.Lease;
import dev.postern.forge.Permissions;
import dev.postern.forge.Retries;
import dev.postern.forge.Tracker;
import dev.postern.operator.OperatorConfig;
import dev.postern.operator.agent.Catalog;
import dev.postern.operator.agent.Resolver;
import dev.postern.operator.agent.Verdict;
import dev.postern.operator.render.IssueRun;
import dev.postern.operator.render.Refusal;
import dev.postern.operator.render.Run;
import dev.postern.protocol.Mask;
import dev.postern.protocol.RunFailure;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.time.Clock;
import java.time.Instant;
import java.util.Base64;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Keeps each spawner's worker, with its token and its ETags, for as long as its recipe names the same repository. */
final class Workers {
    private final KubernetesClient client;
    private final OperatorConfig config;
    private final Clock clock;
    private final Map<String, Kept> byUid = new ConcurrentHashMap<>();

    /** @param mask knows the worker's credential, which a server's words might repeat */
    record Kept(IssueRun.Target target, IssueWorker worker, Lease lease, Mask mask) {}

    Workers(KubernetesClient client, OperatorConfig config, Clock clock) {
        this.client = client;
        this.config = config;
        this.clock = clock;
    }

    Kept of(Desk desk) throws Refusal, RunFailure {
        ObjectMeta spawner = desk.spawner().getMetadata();
        IssueRun.Target target = IssueRun.target(resolve(desk));
        Kept kept = byUid.get(spawner.getUid());
        if (kept == null || !kept.target().equals(target)) {
            forget(desk.spawner());
            Mask mask = new Mask();
            Http http = new Http(config.pods().network());
            // No retries here: the next poll is the retry, and no thread waits for it.
            Credentials credentials = new Credentials(
                    http, key -> secret(spawner.getNamespace(), key), mask, new Retries(Instant.EPOCH, _ -> {}));
            Lease lease = credentials.lease(
                    target.credential(),
                    target.repo(),
                    permissions(desk.spawner().getSpec()));
            kept = new Kept(
                    target,
                    new IssueWorker(Tracker.of(http, target.apiUrl(), target.repo(), lease), target.repo()),
                    lease,
                    mask);
            byUid.put(spawner.getUid(), kept);
        }
        return kept;
    }

    void forget(AgentSpawner spawner) {
        Optional.ofNullable(byUid.remove(spawner.getMetadata().getUid()))
                .ifPresent(kept -> kept.lease().close());
    }

    private static Permissions permissions(SpawnerSpec spec) {
        SpawnerSpec.Issues issues = spec.issues();
        Permissions needed = Permissions.ISSUES;
        if (issues != null && issues.followUp().reviews()) {
            needed = needed.and(Permissions.REVIEWS);
        }
        return issues != null && issues.followUp().checks() ? needed.and(Permissions.CHECKS) : needed;
    }

    /** As one of its Agents would be resolved. */
    private Run resolve(Desk desk) throws Refusal {
        Agent sample = desk.draft("sample", Map.of(), "agents/issue-0");
        sample.getMetadata().setCreationTimestamp(clock.instant().toString());
        return switch (new Resolver(
                        Catalog.live(client, sample.getMetadata().getNamespace()),
                        config.defaultStation(),
                        clock.instant())
                .resolve(sample)) {
            case Resolver.Found(Run run) -> run;
            case Resolver.Missing(Verdict verdict) -> throw new Refusal(verdict.reason(), verdict.message());
        };
    }

    private Optional<byte[]> secret(String namespace, String key) {
        return Optional.ofNullable(client.secrets()
                        .inNamespace(namespace)
                        .withName(Api.SECRET)
                        .get())
                .map(secret -> secret.getData().get(key))
                .map(Base64.getDecoder()::decode);
    }
}
