package dev.postern.client;

import dev.postern.common.RunFailure;
import dev.postern.common.net.NetworkSettings;
import dev.postern.common.secrets.SecretMasker;
import dev.postern.crds.Api;
import dev.postern.crds.agent.Agent;
import dev.postern.crds.agent.AgentStatus;
import dev.postern.forge.Forge;
import dev.postern.forge.HeadAndBase;
import dev.postern.forge.auth.CredentialProvider;
import dev.postern.forge.auth.CredentialSession;
import dev.postern.forge.auth.TokenPermissions;
import dev.postern.forge.http.ForgeHttpClient;
import dev.postern.forge.http.Retries;
import dev.postern.forge.http.TransientFailure;
import dev.postern.forge.registry.Forges;
import dev.postern.planner.problem.Rejection;
import dev.postern.planner.run.ForgeTarget;
import dev.postern.protocol.plan.Branches;
import dev.postern.protocol.remote.RepoName;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.time.Instant;
import java.util.Base64;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Reaches forges with the credentials in a namespace's Secret. An instance is safe for many threads, and is meant to be
 * shared: it has one HTTP client, in which a forge that hangs delays only the calls to it.
 */
public final class ForgeAccess {
    /** A failed call is not retried here, because the next reconcile is the retry. */
    private static final Retries NO_RETRIES = new Retries(Instant.EPOCH, _ -> {});

    private final KubernetesClient client;
    private final NetworkSettings network;
    private @Nullable ForgeHttpClient http;

    public ForgeAccess(KubernetesClient client, NetworkSettings network) {
        this.client = client;
        this.network = network;
    }

    /** The client is built on first use, so that a bad CA bundle fails only what needs a forge. */
    public synchronized ForgeHttpClient http() throws RunFailure {
        if (http == null) {
            http = new ForgeHttpClient(network);
        }
        return http;
    }

    public CredentialProvider credentials(String namespace, SecretMasker masker) throws RunFailure {
        return Forges.credentials(http(), key -> secret(client, namespace, key), masker, NO_RETRIES);
    }

    /** Returns the pull request that this run opened or was about to push to, whether or not it is still open. */
    public Optional<Forge.RunPullRequest> pullRequestOf(Agent agent) throws RunFailure {
        AgentStatus status = agent.getStatus();
        if (status == null || status.destination() == null || status.startedAt() == null) {
            return Optional.empty();
        }
        AgentStatus.Destination where = status.destination();
        Instant since = Instant.parse(status.startedAt());
        ObjectMeta run = agent.getMetadata();
        SecretMasker masker = new SecretMasker();

        try {
            ForgeTarget target =
                    ForgeTarget.of(where.repository(), agent.getSpec().parameters());
            RepoName source = RepoName.parse(where.source()).orElseThrow();
            try (CredentialSession session = credentials(run.getNamespace(), masker)
                    .openSession(target.credential(), target.repo(), TokenPermissions.READ_PULL_REQUESTS)) {
                return session.use(credential -> {
                    Forge forge = Forges.forge(http(), target.forge(), credential);
                    Branches branches = new Branches(where.branch(), forge.resolveBase(where.base()));
                    return forge.findPullRequestOfRun(
                            new HeadAndBase(source, target.repo(), branches),
                            run.getNamespace() + "/" + run.getName(),
                            run.getUid(),
                            since);
                });
            }
        } catch (Rejection e) {
            throw new RunFailure(e.explanation());
        } catch (TransientFailure e) {
            throw new TransientFailure(masker.apply(e.explanation()), e.retryAfter());
        } catch (RunFailure e) {
            throw new RunFailure(masker.apply(e.explanation()));
        }
    }

    /** Reads a key of {@code agent-secrets}. */
    public static Optional<byte[]> secret(KubernetesClient client, String namespace, String key) {
        return Optional.ofNullable(client.secrets()
                        .inNamespace(namespace)
                        .withName(Api.SECRET)
                        .get())
                .map(secret -> secret.getData().get(key))
                .map(Base64.getDecoder()::decode);
    }
}
