package dev.postern.operator.spawner;

import static java.util.Objects.requireNonNullElse;

import dev.postern.client.ClusterCatalog;
import dev.postern.client.ForgeAccess;
import dev.postern.client.OperatorConfig;
import dev.postern.common.RunFailure;
import dev.postern.common.secrets.SecretMasker;
import dev.postern.crds.Agent;
import dev.postern.crds.AgentSource;
import dev.postern.crds.AgentSpawner;
import dev.postern.crds.Claim;
import dev.postern.crds.SpawnerSpec;
import dev.postern.crds.SpawnerStatus;
import dev.postern.forge.auth.CredentialSession;
import dev.postern.forge.auth.TokenPermissions;
import dev.postern.forge.http.TransientFailure;
import dev.postern.forge.registry.Forges;
import dev.postern.planner.Planner;
import dev.postern.planner.problem.Refusal;
import dev.postern.planner.request.ReferenceResolver;
import dev.postern.planner.request.RunRequest;
import dev.postern.planner.run.ForgeTarget;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.time.Clock;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Keeps each spawner's worker, with its token and its ETags, for as long as it serves the same repository. */
final class IssueWorkerCache {
    private final KubernetesClient client;
    private final OperatorConfig config;
    private final Clock clock;
    private final ForgeAccess forges;
    private final Map<String, Kept> byUid = new ConcurrentHashMap<>();

    private record Kept(ForgeTarget target, IssueWorker worker, CredentialSession lease, SecretMasker mask) {}

    interface Job {
        void run(IssueWorker worker) throws RunFailure;
    }

    IssueWorkerCache(KubernetesClient client, OperatorConfig config, Clock clock) {
        this.client = client;
        this.config = config;
        this.clock = clock;
        this.forges = new ForgeAccess(client, config.pods().network());
    }

    /** Claims are seen to their end where they were made, whatever has become of the recipe. */
    void poll(SpawnerStore store, SpawnerSpec.Issues spec, boolean startNew) throws Refusal, RunFailure {
        ForgeTarget wanted;
        try {
            wanted = new Planner(config.pods()).issueTarget(resolve(store));
        } catch (Refusal refusal) {
            onClaims(store, worker -> worker.poll(store, spec, false));
            throw refusal;
        }
        SpawnerStatus.Repository current = wanted.toStatus();
        SpawnerStatus.Repository earlier = store.status().repository();
        if (earlier != null
                && !(earlier.apiUrl().equals(current.apiUrl()) && earlier.name().equals(current.name()))) {
            onClaims(store, worker -> worker.poll(store, spec, false));
            store.update(status -> status.withIssues(status.issues().stream()
                    .filter(claim -> claim.step() != Claim.Step.WATCHING)
                    .toList()));
            if (!store.status().issues().isEmpty()) {
                return;
            }
        }
        store.update(status -> status.withRepository(current));
        run(store, wanted, worker -> worker.poll(store, spec, startNew));
    }

    /** Runs a job on the repository that the status names, if there are claims in it. */
    void onClaims(SpawnerStore store, Job job) throws Refusal, RunFailure {
        SpawnerStatus.Repository repository = store.status().repository();
        if (repository != null && !store.status().issues().isEmpty()) {
            run(store, ForgeTarget.of(repository, store.spawner().getSpec().parameters()), job);
        }
    }

    /** A server's words may repeat the credential. */
    String masked(AgentSpawner spawner, String text) {
        return Optional.ofNullable(byUid.get(spawner.getMetadata().getUid()))
                .map(kept -> kept.mask().apply(text))
                .orElse(text);
    }

    void forget(AgentSpawner spawner) {
        Optional.ofNullable(byUid.remove(spawner.getMetadata().getUid()))
                .ifPresent(kept -> kept.lease().close());
    }

    private void run(SpawnerStore store, ForgeTarget target, Job job) throws RunFailure {
        Kept kept = keptFor(store.spawner(), target);
        try {
            job.run(kept.worker());
        } catch (RunFailure e) {
            if (!(e instanceof TransientFailure)) {
                // The next poll reads the Secret again, where someone may have put a better token.
                kept.lease().close();
            }
            throw e;
        }
    }

    private Kept keptFor(AgentSpawner spawner, ForgeTarget target) throws RunFailure {
        ObjectMeta metadata = spawner.getMetadata();
        Kept kept = byUid.get(metadata.getUid());
        if (kept == null || !kept.target().equals(target)) {
            forget(spawner);
            SecretMasker masker = new SecretMasker();

            CredentialSession session = forges.credentials(metadata.getNamespace(), masker)
                    .openSession(
                            target.credential(),
                            target.repo(),
                            permissions(spawner.getSpec().issues()));
            kept = new Kept(
                    target,
                    new IssueWorker(Forges.issueTracker(forges.http(), target.forge(), session), target.repo()),
                    session,
                    masker);
            byUid.put(metadata.getUid(), kept);
        }
        return kept;
    }

    private static TokenPermissions permissions(SpawnerSpec.@Nullable Issues issues) {
        SpawnerSpec.FollowUp followUp =
                requireNonNullElse(issues, SpawnerSpec.Issues.DEFAULTS).followUp();
        TokenPermissions needed = TokenPermissions.WRITE_ISSUES.and(TokenPermissions.READ_PULL_REQUESTS);
        return followUp.checks() ? needed.and(TokenPermissions.READ_CHECKS) : needed;
    }

    /** As one of its Agents would be resolved. */
    private RunRequest resolve(SpawnerStore store) throws Refusal {
        Agent sample = store.draft("sample", AgentSource.Issue.SAMPLE, AgentSource.Issue.SAMPLE.defaultBranch());
        sample.getMetadata().setCreationTimestamp(clock.instant().toString());
        return switch (new ReferenceResolver(
                        new ClusterCatalog(client, sample.getMetadata().getNamespace()),
                        config.defaultStation(),
                        clock.instant())
                .resolve(sample)) {
            case ReferenceResolver.Found(RunRequest run) -> run;
            case ReferenceResolver.Unresolved unresolved ->
                throw new Refusal(unresolved.reason(), "stationRef", unresolved.message());
        };
    }
}
