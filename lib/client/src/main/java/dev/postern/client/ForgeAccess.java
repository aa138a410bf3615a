package dev.postern.client;

import dev.postern.common.RunFailure;
import dev.postern.common.net.NetworkSettings;
import dev.postern.common.secrets.SecretMasker;
import dev.postern.crds.Agent;
import dev.postern.crds.AgentStatus;
import dev.postern.crds.Api;
import dev.postern.forge.Forge;
import dev.postern.forge.HeadAndBase;
import dev.postern.forge.auth.CredentialProvider;
import dev.postern.forge.auth.CredentialSession;
import dev.postern.forge.auth.TokenPermissions;
import dev.postern.forge.http.ForgeHttpClient;
import dev.postern.forge.http.Retries;
import dev.postern.forge.http.TransientFailure;
import dev.postern.planner.plan.ForgeTarget;
import dev.postern.planner.problem.Refusal;
import dev.postern.protocol.plan.Branches;
import dev.postern.protocol.plan.RepoName;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.time.Instant;
import java.util.Base64;
import java.util.Optional;

/** The operator's way to a forge, with the credentials of a namespace. */
public record ForgeAccess(KubernetesClient client, NetworkSettings network) {
    /** They are never tried again here: the next reconcile is the retry, and no thread waits for it. */
    public CredentialProvider credentials(ForgeHttpClient http, String namespace, SecretMasker masker) {
        return new CredentialProvider(http, key -> secret(namespace, key), masker, new Retries(Instant.EPOCH, _ -> {}));
    }

    /** The one that this run opened or set out to add to, whether it is still open or not. */
    public Optional<Forge.Trace> pullRequestOf(Agent agent) throws RunFailure {
        AgentStatus status = agent.getStatus();
        if (status == null || status.destination() == null || status.startedAt() == null) {
            return Optional.empty();
        }
        AgentStatus.Destination where = status.destination();
        Instant since = Instant.parse(status.startedAt());
        ObjectMeta run = agent.getMetadata();
        SecretMasker masker = new SecretMasker();
        ForgeHttpClient http = new ForgeHttpClient(network);
        try {
            ForgeTarget target =
                    ForgeTarget.of(where.repository(), agent.getSpec().parameters());
            HeadAndBase headAndBase = new HeadAndBase(
                    RepoName.parse(where.source()).orElseThrow(),
                    target.repo(),
                    new Branches(where.branch(), where.base()));
            try (CredentialSession session = credentials(http, run.getNamespace(), masker)
                    .lease(target.credential(), target.repo(), TokenPermissions.REVIEWS)) {
                return session.use(credential -> Forge.of(http, target.apiUrl(), target.repo(), credential)
                        .findTrace(headAndBase, run.getNamespace() + "/" + run.getName(), run.getUid(), since));
            }
        } catch (Refusal e) {
            throw new RunFailure(e.explanation());
        } catch (TransientFailure e) {
            throw new TransientFailure(masker.apply(e.explanation()), e.pause());
        } catch (RunFailure e) {
            throw new RunFailure(masker.apply(e.explanation()));
        }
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
