package dev.postern.sinks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.postern.common.RunFailure;
import dev.postern.common.net.HeaderLines;
import dev.postern.common.net.ProxyAndTrust;
import dev.postern.common.secrets.SecretMasker;
import dev.postern.common.text.Json;
import dev.postern.protocol.event.Event;
import dev.postern.protocol.plan.PodPaths;
import dev.postern.protocol.plan.SinkPlan;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** Where a container's events go: its log, and the recipe's sinks. */
public final class EventPublisher {
    /** At the end, a sink has this long for all that waits, and then as long again for our own events. */
    private static final Duration LAST_CALL = Duration.ofMillis(2500);

    private final EventLog log;
    private final SecretMasker masker;
    private final List<SinkQueue> backlogs = new CopyOnWriteArrayList<>();
    private volatile String envelope = "";

    /** Finds the value of a key of {@code agent-secrets}. */
    public interface Keys {
        Optional<String> read(String key) throws IOException;
    }

    /** It writes only to the log until sinks are connected. */
    public EventPublisher(EventLog log, SecretMasker masker) {
        this.log = log;
        this.masker = masker;
    }

    /** For init and the courier, which have the plan and the keys as files if there are sinks. */
    public void connect(PodPaths paths) throws RunFailure, IOException {
        if (Files.exists(paths.sinks())) {
            connect(
                    Json.read(paths.sinks(), SinkPlan.class),
                    requireNonNullElse(System.getenv(SinkPlan.POD_VARIABLE), ""),
                    key -> Files.exists(paths.secrets().resolve(key))
                            ? Optional.of(new String(
                                    Files.readAllBytes(paths.secrets().resolve(key)), UTF_8))
                            : Optional.empty());
        }
    }

    public void connect(SinkPlan plan, String pod, Keys keys) throws RunFailure, IOException {
        ObjectNode source = Json.MAPPER.<ObjectNode>valueToTree(plan.source()).put("pod", pod);
        source.removeIf(value -> value.asText().isEmpty());
        envelope = "{\"source\":" + source + ",\"event\":";
        plan.files()
                .forEach(file ->
                        backlogs.add(SinkQueue.start(new FileSink(Path.of(file.volume()), Path.of(file.path())))));
        ProxyAndTrust proxyAndTrust = new ProxyAndTrust(plan.network());
        for (SinkPlan.Http http : plan.http()) {
            backlogs.add(SinkQueue.start(new HttpSink(http.url(), headers(http.headersKey(), keys), proxyAndTrust)));
        }
    }

    private Map<String, String> headers(@Nullable String key, Keys keys) throws RunFailure, IOException {
        if (key == null) {
            return Map.of();
        }
        Map<String, String> headers = HeaderLines.parse(
                "the key " + key + " of agent-secrets", keys.read(key).orElseThrow(() -> RunFailure.missingKey(key)));
        headers.values().forEach(value -> HeaderLines.secretsOf(value).forEach(masker::add));
        return headers;
    }

    /** For what only the operator needs. */
    public EventLog log() {
        return log;
    }

    public boolean hasSinks() {
        return !backlogs.isEmpty();
    }

    public void emit(Event event) {
        log.emit(event);
        send(Json.write(event), true);
    }

    /** Also leaves the event as the termination message, and gives the sinks their last call. */
    public void emitLast(Event event, Path terminationMessage) {
        log.emitLast(event, terminationMessage);
        send(Json.write(event), true);
        finish();
    }

    /** @param json one JSON value on one line, which must not be able to pass as one of our events */
    public void sendAgents(String json) {
        send(json, false);
    }

    private void send(String json, boolean ours) {
        if (hasSinks()) {
            byte[] wrapped = (envelope + json + "}").getBytes(UTF_8);
            backlogs.forEach(queue -> queue.add(wrapped, ours));
        }
    }

    /** Waits a few seconds at most, and logs what each sink has missed. */
    public void finish() {
        try {
            awaitAll();
            backlogs.forEach(SinkQueue::dropAgentsLines);
            awaitAll();
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
        backlogs.forEach(queue -> queue.abandon().ifPresent(missed -> log.line(Json.write(masker.apply(missed)))));
        backlogs.clear();
    }

    private void awaitAll() throws InterruptedException {
        Instant deadline = Instant.now().plus(LAST_CALL);
        for (SinkQueue queue : backlogs) {
            queue.awaitEmpty(deadline);
        }
    }
}
