package dev.postern.sinks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.postern.common.RunFailure;
import dev.postern.common.net.HeaderLines;
import dev.postern.common.net.ProxyAndTrust;
import dev.postern.common.secrets.SecretMasker;
import dev.postern.common.secrets.SecretReader;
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
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** Where a container's events go: its log, and the recipe's sinks. */
public final class EventPublisher {
    /** When the container ends, a sink gets this long for all queued events, and as long again for Postern's own. */
    private static final Duration FLUSH_TIMEOUT = Duration.ofMillis(2500);

    private final EventLog log;
    private final SecretMasker masker;
    private final List<SinkQueue> queues = new CopyOnWriteArrayList<>();
    private volatile String envelopeStart = "";

    /** Events go only to the log until sinks are connected. */
    public EventPublisher(EventLog log, SecretMasker masker) {
        this.log = log;
        this.masker = masker;
    }

    /** Connects the sinks of init or the courier, which get the plan and the keys as files. Without sinks there is no such plan. */
    public void connect(PodPaths paths) throws RunFailure, IOException {
        if (Files.exists(paths.sinks())) {
            connect(
                    Json.read(paths.sinks(), SinkPlan.class),
                    requireNonNullElse(System.getenv(SinkPlan.POD_VARIABLE), ""),
                    SecretReader.mountedAt(paths.secrets()));
        }
    }

    public void connect(SinkPlan plan, String pod, SecretReader secrets) throws RunFailure, IOException {
        ObjectNode source = Json.MAPPER.<ObjectNode>valueToTree(plan.source()).put("pod", pod);
        source.removeIf(value -> value.asText().isEmpty());
        envelopeStart = "{\"source\":" + source + ",\"event\":";
        plan.files()
                .forEach(file ->
                        queues.add(SinkQueue.start(new FileSink(Path.of(file.volume()), Path.of(file.path())))));
        ProxyAndTrust proxyAndTrust = new ProxyAndTrust(plan.network());
        for (SinkPlan.Http http : plan.http()) {
            queues.add(SinkQueue.start(new HttpSink(http.url(), headers(http.headersKey(), secrets), proxyAndTrust)));
        }
    }

    private Map<String, String> headers(@Nullable String key, SecretReader secrets) throws RunFailure, IOException {
        if (key == null) {
            return Map.of();
        }
        Map<String, String> headers = HeaderLines.parse(
                "the key " + key + " of agent-secrets",
                secrets.readText(key).orElseThrow(() -> RunFailure.missingKey(key)));
        headers.values().forEach(value -> HeaderLines.secretsOf(value).forEach(masker::add));
        return headers;
    }

    /** Returns the log alone, for lines that must not go to the sinks. */
    public EventLog log() {
        return log;
    }

    public boolean hasSinks() {
        return !queues.isEmpty();
    }

    public void emit(Event event) {
        log.emit(event);
        send(Json.write(event), true);
    }

    /** Also leaves the event as the termination message, and flushes the sinks. */
    public void emitLast(Event event, Path terminationMessage) {
        log.emitLast(event, terminationMessage);
        send(Json.write(event), true);
        finish();
    }

    /** @param json one JSON value on one line, which must not be able to pass as one of Postern's events */
    public void sendAgentOutput(String json) {
        // An agent can print a gigabyte while the sinks are down, so a line that none can take is not encoded.
        if (queues.stream().allMatch(queue -> queue.isFullFor(json.length()))) {
            queues.forEach(SinkQueue::countLost);
        } else {
            send(json, false);
        }
    }

    private void send(String json, boolean fromPostern) {
        if (hasSinks()) {
            byte[] wrapped = (envelopeStart + json + "}").getBytes(UTF_8);
            queues.forEach(queue -> queue.add(wrapped, fromPostern));
        }
    }

    /** Flushes the sinks for a few seconds at most, and logs how many events each has missed. */
    public void finish() {
        try {
            awaitAll();
            queues.forEach(SinkQueue::dropAgentOutput);
            awaitAll();
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
        queues.forEach(queue -> queue.abandon().ifPresent(missed -> log.line(Json.write(masker.apply(missed)))));
        queues.clear();
    }

    private void awaitAll() throws InterruptedException {
        Instant deadline = Instant.now().plus(FLUSH_TIMEOUT);
        for (SinkQueue queue : queues) {
            queue.awaitEmpty(deadline);
        }
    }
}
