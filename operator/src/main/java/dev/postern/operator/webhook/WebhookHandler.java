package dev.postern.operator.webhook;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import dev.failsafe.RateLimiter;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.io.IOException;
import java.io.InputStream;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.HexFormat;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.crypto.Mac;

/**
 * Answers {@code POST /webhooks/NAMESPACE/SPAWNER}. The body is only hashed, and never stored or parsed. The checks go from the
 * cheapest to the most expensive.
 */
public final class WebhookHandler implements HttpHandler {
    static final int MAX_BODY_BYTES = 2 << 20;
    static final int MAX_BODIES_PER_SECOND = 100;

    private static final int MAX_IN_PROGRESS = 32;
    private static final Pattern PATH =
            Pattern.compile("/webhooks/([a-z0-9][a-z0-9-]{0,62})/([a-z0-9][a-z0-9.-]{0,62})");
    private static final Pattern SIGNATURE = Pattern.compile("sha256=(\\p{XDigit}{64})");

    private final WebhookSecrets secrets;
    private final Consumer<String> wake;
    private final Semaphore inProgress = new Semaphore(MAX_IN_PROGRESS);
    private final RateLimiter<Object> bodies = RateLimiter.burstyBuilder(MAX_BODIES_PER_SECOND, Duration.ofSeconds(1))
            .build();

    /** @param wake takes the spawner's uid */
    public WebhookHandler(WebhookSecrets secrets, Consumer<String> wake) {
        this.secrets = secrets;
        this.wake = wake;
    }

    private enum Answer {
        ACCEPTED(202, "The spawner will poll now."),
        UNSIGNED(
                401,
                "The header X-Hub-Signature-256 is missing or wrong. Give the webhook the secret that issues.webhook.secretRef names."),
        NOT_FOUND(
                404,
                "Use /webhooks/NAMESPACE/SPAWNER, of a spawner whose issues.webhook.secretRef names a key of agent-secrets."),
        NOT_POST(405, "Use POST."),
        TOO_LARGE(413, "The body is larger than 2 MiB. The next poll finds the change."),
        TOO_MANY(429, "There are too many requests. The next poll finds the change."),
        UNAVAILABLE(503, "The API server did not answer. The next poll finds the change.");

        private final int status;
        private final String text;

        Answer(int status, String text) {
            this.status = status;
            this.text = text;
        }
    }

    @Override
    public void handle(HttpExchange exchange) throws IOException {
        try (exchange) {
            Answer answer = answer(exchange);
            byte[] text = (answer.text + "\n").getBytes(UTF_8);
            exchange.getResponseHeaders().set("Content-Type", "text/plain");
            if (exchange.getRequestMethod().equals("HEAD")) {
                // The server would log a warning for a body, so anyone could fill the log.
                exchange.sendResponseHeaders(answer.status, -1);
                return;
            }
            exchange.sendResponseHeaders(answer.status, text.length);
            exchange.getResponseBody().write(text);
            // Closing first waits for a part of the unread body.
            exchange.getResponseBody().flush();
        }
    }

    private Answer answer(HttpExchange exchange) throws IOException {
        Matcher path = PATH.matcher(String.valueOf(exchange.getRequestURI().getRawPath()));
        Matcher signature =
                SIGNATURE.matcher(String.valueOf(exchange.getRequestHeaders().getFirst("X-Hub-Signature-256")));
        if (!path.matches()) {
            return Answer.NOT_FOUND;
        }
        if (!exchange.getRequestMethod().equals("POST")) {
            return Answer.NOT_POST;
        }
        if (!signature.matches()) {
            return Answer.UNSIGNED;
        }
        // The server has already refused a length that is no number.
        if (Long.parseLong(requireNonNullElse(exchange.getRequestHeaders().getFirst("Content-Length"), "0"))
                > MAX_BODY_BYTES) {
            return Answer.TOO_LARGE;
        }
        if (!bodies.tryAcquirePermit() || !inProgress.tryAcquire()) {
            return Answer.TOO_MANY;
        }
        try {
            Optional<WebhookSecrets.Webhook> webhook = secrets.find(path.group(1), path.group(2));
            return webhook.isEmpty()
                    ? Answer.NOT_FOUND
                    : verify(webhook.get(), HexFormat.of().parseHex(signature.group(1)), exchange.getRequestBody());
        } catch (KubernetesClientException _) {
            return Answer.UNAVAILABLE;
        } finally {
            inProgress.release();
        }
    }

    private Answer verify(WebhookSecrets.Webhook webhook, byte[] signature, InputStream body) throws IOException {
        Mac mac = newMac(webhook);
        byte[] buffer = new byte[8192];
        int total = 0;
        for (int length = body.read(buffer); length >= 0; length = body.read(buffer)) {
            total += length;
            if (total > MAX_BODY_BYTES) {
                return Answer.TOO_LARGE;
            }
            mac.update(buffer, 0, length);
        }
        if (!MessageDigest.isEqual(mac.doFinal(), signature)) {
            return Answer.UNSIGNED;
        }
        wake.accept(webhook.spawnerUid());
        return Answer.ACCEPTED;
    }

    private static Mac newMac(WebhookSecrets.Webhook webhook) {
        try {
            Mac mac = Mac.getInstance(webhook.key().getAlgorithm());
            mac.init(webhook.key());
            return mac;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }
}
