package dev.postern.operator.webhook;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.failsafe.RateLimiter;
import dev.postern.client.ForgeAccess;
import dev.postern.common.text.Text;
import dev.postern.crds.spawner.AgentSpawner;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import javax.crypto.spec.SecretKeySpec;

/** Finds the secret of a spawner's webhook. Requests come from anywhere, so they can cause only a few calls to the API server. */
public final class WebhookSecrets {
    private static final Duration MAX_AGE = Duration.ofSeconds(10);
    private static final int NEW_NAMES_PER_SECOND = 5;

    private final KubernetesClient client;
    private final List<String> watched;
    private final Clock clock;

    /** It holds only spawners that have a webhook, so made-up names cannot fill it. */
    private final Map<List<String>, Webhook> known = new ConcurrentHashMap<>();

    private final RateLimiter<Object> newNames = RateLimiter.burstyBuilder(NEW_NAMES_PER_SECOND, Duration.ofSeconds(1))
            .build();

    record Webhook(String spawnerUid, SecretKeySpec key, Instant readAt) {}

    /** @param watched empty for all namespaces */
    public WebhookSecrets(KubernetesClient client, List<String> watched, Clock clock) {
        this.client = client;
        this.watched = watched;
        this.clock = clock;
    }

    Optional<Webhook> find(String namespace, String spawner) {
        if (!watched.isEmpty() && !watched.contains(namespace)) {
            return Optional.empty();
        }
        return Optional.ofNullable(known.compute(List.of(namespace, spawner), (_, cached) -> {
            boolean mayRead = cached == null
                    ? newNames.tryAcquirePermit()
                    : cached.readAt().plus(MAX_AGE).isBefore(clock.instant());
            return mayRead ? read(namespace, spawner).orElse(null) : cached;
        }));
    }

    /** Anyone could sign with an empty secret. */
    private Optional<Webhook> read(String namespace, String name) {
        return Optional.ofNullable(client.resources(AgentSpawner.class)
                        .inNamespace(namespace)
                        .withName(name)
                        .get())
                .flatMap(spawner -> spawner.getSpec()
                        .webhookKey()
                        .flatMap(key -> ForgeAccess.secret(client, namespace, key))
                        .map(saved -> Text.trimSecret(new String(saved, UTF_8)))
                        .filter(secret -> !secret.isBlank())
                        .map(secret -> new Webhook(
                                spawner.getMetadata().getUid(),
                                new SecretKeySpec(secret.getBytes(UTF_8), "HmacSHA256"),
                                clock.instant())));
    }
}
