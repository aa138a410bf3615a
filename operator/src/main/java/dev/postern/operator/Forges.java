package dev.postern.operator;

import dev.postern.crds.Agent;
import dev.postern.crds.AgentStatus;
import dev.postern.crds.Api;
import dev.postern.forge.Comparison;
import dev.postern.forge.Credentials;
import dev.postern.forge.Forge;
import dev.postern.forge.Http;
import dev.postern.forge.Lease;
import dev.postern.forge.Permissions;
import dev.postern.forge.Retries;
import dev.postern.forge.TransientFailure;
import dev.postern.operator.render.ForgeTarget;
import dev.postern.operator.render.Refusal;
import dev.postern.protocol.Branches;
import dev.postern.protocol.Mask;
import dev.postern.protocol.Network;
import dev.postern.protocol.RepoName;
import dev.postern.protocol.RunFailure;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.time.Instant;
import java.util.Base64;
import java.util.Optional;

/** The operator's way to a forge, with the credentials of a namespace. */
public record Forges(KubernetesClient client, Network network) {
    /** They are never tried again here: the next reconcile is the retry, and no thread waits for it. */
    public Credentials credentials(Http http, String namespace, Mask mask) {
        return new Credentials(http, key -> secret(namespace, key), mask, new Retries(Instant.EPOCH, _ -> {}));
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
        Mask mask = new Mask();
        Http http = new Http(network);
        try {
            ForgeTarget target =
                    ForgeTarget.of(where.repository(), agent.getSpec().parameters());
            Comparison comparison = new Comparison(
                    RepoName.parse(where.source()).orElseThrow(),
                    target.repo(),
                    new Branches(where.branch(), where.base()));
            try (Lease lease = credentials(http, run.getNamespace(), mask)
                    .lease(target.credential(), target.repo(), Permissions.REVIEWS)) {
                return lease.use(credential -> Forge.of(http, target.apiUrl(), target.repo(), credential)
                        .findTrace(comparison, run.getNamespace() + "/" + run.getName(), run.getUid(), since));
            }
        } catch (Refusal e) {
            throw new RunFailure(e.explanation());
        } catch (TransientFailure e) {
            throw new TransientFailure(mask.apply(e.reason()), e.pause());
        } catch (RunFailure e) {
            throw new RunFailure(mask.apply(e.reason()));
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
