package dev.postern.operator.agent.launch;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.postern.client.ForgeAccess;
import dev.postern.common.text.Text;
import dev.postern.crds.agent.RateLimitShare;
import dev.postern.planner.metadata.ObjectNames;
import dev.postern.planner.plan.ForgeWrites;
import dev.postern.planner.request.RunRequest;
import dev.postern.planner.run.ForgeTarget;
import dev.postern.planner.run.ResolvedDelivery;
import dev.postern.planner.run.ResolvedRun;
import dev.postern.protocol.remote.CredentialSource;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.Locale;
import java.util.Optional;

/** Works out what a run takes of its forge's rate limits. */
final class RateLimitShares {
    private static final int ID_CHARS = 16;

    private RateLimitShares() {}

    /** Returns empty for a run without delivery, and for a forge without limits. */
    static Optional<RateLimitShare> of(
            RunRequest request, ResolvedRun run, KubernetesClient client, SharedRequests.Attempt attempt) {
        ResolvedDelivery delivery = run.delivery();
        if (delivery == null || !delivery.target().hasRateLimits()) {
            return Optional.empty();
        }
        String holder = holderOf(delivery.target(), run.identity().namespace(), client, attempt);
        String credential = ObjectNames.hash(delivery.target().forge().apiUrl() + " " + holder)
                .substring(0, ID_CHARS);
        return Optional.of(new RateLimitShare(
                credential, ForgeWrites.expected(delivery, request.issue().isPresent())));
    }

    /** A token is identified by its value, which several keys and namespaces may hold. An App has limits for each owner that has installed it. */
    private static String holderOf(
            ForgeTarget target, String namespace, KubernetesClient client, SharedRequests.Attempt attempt) {
        String owner = target.repo().owner().toLowerCase(Locale.ROOT);
        return switch (target.credential()) {
            case CredentialSource.Token(String key) ->
                attempt.share(
                        Secret.class,
                        key,
                        () -> ForgeAccess.secret(client, namespace, key)
                                .map(token -> ObjectNames.hash(Text.trimSecret(new String(token, UTF_8))))
                                .orElse(namespace + "/" + key));
            case CredentialSource.App app -> app.id() + " " + owner;
            case CredentialSource.Broker broker -> broker.url() + " " + owner;
        };
    }
}
