package dev.postern.sinks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.postern.common.net.NetworkSettings;
import dev.postern.common.secrets.SecretMasker;
import dev.postern.common.text.Json;
import dev.postern.kit.Server;
import dev.postern.kit.Yaml;
import dev.postern.protocol.event.Event;
import dev.postern.protocol.plan.SinkPlan;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(30)
class EventPublisherTest {
    private static final Event STARTED = Event.Lifecycle.of(Event.Phase.AGENT, Event.Lifecycle.Progress.STARTED, null);

    private final ByteArrayOutputStream log = new ByteArrayOutputStream();
    private final SecretMasker masker = new SecretMasker();
    private final EventPublisher events = new EventPublisher(new EventLog(log), masker);

    @TempDir
    private Path root;

    /** Null in a test that has no HTTP sink. */
    private Server sink;

    @AfterEach
    void stopSink() {
        if (sink != null) {
            sink.close();
        }
    }

    private void connect(List<SinkPlan.Http> http, List<SinkPlan.File> files, String headers) throws Exception {
        events.connect(
                new SinkPlan(new SinkPlan.Source("a", "s", "", "n"), http, files, NetworkSettings.DIRECT),
                "p",
                _ -> Optional.of(headers.getBytes(UTF_8)));
    }

    private void connect(Server.Handler handler, String headers) throws Exception {
        sink = new Server(handler);
        connect(List.of(new SinkPlan.Http(URI.create(sink.url() + "/private-path"), "key")), List.of(), headers);
    }

    private List<String> events() {
        return sink.requests().stream()
                .map(request -> request.json().path("event").toString())
                .toList();
    }

    @Test
    void wrapsEachEventAndKeepsTheOrderThroughRetries() throws Exception {
        connect(
                _ -> Server.Response.text(
                        Set.of(2, 3).contains(sink.requests().size()) ? 503 : 202, "text/plain", "ok"),
                "\uFEFFAuthorization: Bearer sink-token\r\n\r\nX-Team:a\r\n");
        events.emit(STARTED);
        List.of("1", "2").forEach(events::sendAgentOutput);
        events.finish();

        assertThat(events()).containsExactly(Json.write(STARTED), "1", "1", "1", "2");
        Server.Request last = sink.requests().getLast();
        assertThat(last.json().path("source"))
                .isEqualTo(Yaml.parse("{ agent: a, station: s, namespace: 'n', pod: p }"));
        assertThat(last.header("Authorization") + last.header("X-Team")).isEqualTo("Bearer sink-tokena");
        assertThat(masker.apply("sink-token")).isEqualTo("***");
        assertThat(log.toString(UTF_8)).doesNotContain("missed");
    }

    @ParameterizedTest
    @ValueSource(ints = {307, 400, 401})
    void anEventThatIsRefusedIsNotSentAgainAndTheLogSaysSo(int status) throws Exception {
        connect(_ -> Server.Response.redirect(status, sink.url() + "/elsewhere"), "");
        List.of("1", "2").forEach(events::sendAgentOutput);
        events.finish();

        assertThat(events()).containsExactly("1", "2");
        assertThat(log.toString(UTF_8))
                .contains("missed 2 of this container's events: HTTP " + status)
                .doesNotContain("private-path");
    }

    @Test
    void aStuckSinkBlocksNothingAndLosesOnlyAgentOutput() throws Exception {
        CompletableFuture<Server.Response> answer = new CompletableFuture<>();
        connect(_ -> answer.join(), "");
        String megabyte = Json.write("x".repeat(1 << 20));
        IntStream.range(0, 100).forEach(_ -> events.sendAgentOutput(megabyte));
        events.emit(STARTED);
        answer.complete(Server.Response.json(200, Map.of()));
        events.finish();

        assertThat(events().size()).isLessThanOrEqualTo(5);
        assertThat(events().getLast()).isEqualTo(Json.write(STARTED));
        assertThat(log.toString(UTF_8)).contains("missed " + (101 - events().size()));
    }

    @Test
    void invalidHeadersAreReportedWithoutTheirValue() {
        assertThatThrownBy(() -> connect(_ -> null, "just-a-token"))
                .hasMessage("the key key of agent-secrets must hold lines of Name: value, in ASCII");
    }

    @Test
    void aFileIsAppendedToButNeverThroughALink() throws Exception {
        Path volume = Files.createDirectory(root.resolve("volume"));
        Path outside = Files.createDirectory(root.resolve("outside"));
        Files.createSymbolicLink(volume.resolve("folder"), outside);
        Files.createSymbolicLink(volume.resolve("file"), outside.resolve("file"));
        for (String path : List.of("folder/a/events", "file")) {
            assertThatThrownBy(() -> new FileSink(volume, Path.of(path)).send(new byte[1]))
                    .isInstanceOf(IOException.class);
        }
        connect(List.of(), List.of(new SinkPlan.File(volume.toString(), "a/b/events")), "");
        List.of("1", "2").forEach(events::sendAgentOutput);
        events.finish();

        assertThat(Files.readAllLines(volume.resolve("a/b/events")))
                .map(line -> Json.parseTree(line).path("event").asInt())
                .containsExactly(1, 2);
        assertThat(outside).isEmptyDirectory();
    }
}
