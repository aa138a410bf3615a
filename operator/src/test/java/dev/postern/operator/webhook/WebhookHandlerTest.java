package dev.postern.operator.webhook;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpServer;
import dev.postern.crds.Api;
import dev.postern.crds.spawner.AgentSpawner;
import dev.postern.kit.Server;
import dev.postern.operator.MockCluster;
import io.fabric8.kubernetes.api.model.Secret;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.logging.Logger;
import java.util.stream.IntStream;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class WebhookHandlerTest {
    private static final String SECRET = "the webhook's secret";
    private static final String PATH = "/webhooks/team/worker";

    @AutoClose
    private final MockCluster cluster = new MockCluster();

    @AutoClose
    private final HttpClient http = HttpClient.newHttpClient();

    private final List<String> woken = new CopyOnWriteArrayList<>();
    private HttpServer server;

    @BeforeEach
    void start() throws IOException {
        cluster.createWithoutWaiting(
                Secret.class,
                Api.SECRET,
                "data: { HOOK: '%s', EMPTY: Cg== }"
                        .formatted(Base64.getEncoder().encodeToString((SECRET + "\r\n").getBytes(UTF_8))));
        Map.of(
                        "worker",
                        "webhook: { secretRef: HOOK }",
                        "empty",
                        "webhook: { secretRef: EMPTY }",
                        "keyless",
                        "webhook: { secretRef: NONE }",
                        "plain",
                        "")
                .forEach((name, fields) -> cluster.createWithoutWaiting(
                        AgentSpawner.class, name, "spec: { stationRef: a, issues: { %s } }".formatted(fields)));
        System.setProperty("sun.net.httpserver.nodelay", "true");
        server = HttpServer.create(
                new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
                0,
                "/",
                new WebhookHandler(new WebhookSecrets(cluster.client(), List.of("team"), cluster.clock()), woken::add));
        server.start();
    }

    @AfterEach
    void stop() {
        server.stop(0);
    }

    private static String sign(String secret, byte[] body) throws GeneralSecurityException {
        Mac mac = Mac.getInstance("HmacSHA256");
        mac.init(new SecretKeySpec(secret.getBytes(UTF_8), "HmacSHA256"));
        return "sha256=" + HexFormat.of().formatHex(mac.doFinal(body));
    }

    private int post(String path, String signature, HttpRequest.BodyPublisher body) {
        return http.sendAsync(
                        HttpRequest.newBuilder(URI.create("http://127.0.0.1:"
                                        + server.getAddress().getPort() + path))
                                .header("X-Hub-Signature-256", signature)
                                .POST(body)
                                .build(),
                        HttpResponse.BodyHandlers.discarding())
                .join()
                .statusCode();
    }

    private int post(String path, String secret, byte[] body) throws GeneralSecurityException {
        return post(path, sign(secret, body), HttpRequest.BodyPublishers.ofByteArray(body));
    }

    @Test
    void everyExampleOfGitHubsIsAccepted() throws IOException, GeneralSecurityException {
        List<JsonNode> examples = Server.JSON
                .readTree(Path.of(System.getenv("GITHUB_WEBHOOKS")).toFile())
                .valueStream()
                .flatMap(event -> event.path("examples").valueStream())
                .toList();

        for (JsonNode example : examples) {
            byte[] body = example.toString().getBytes(UTF_8);
            assertThat(await().pollDelay(Duration.ZERO).until(() -> post(PATH, SECRET, body), status -> status != 429))
                    .isEqualTo(202);
        }

        assertThat(examples).hasSizeGreaterThan(200);
        assertThat(woken)
                .hasSameSizeAs(examples)
                .containsOnly(
                        cluster.get(AgentSpawner.class, "worker").getMetadata().getUid());
    }

    @Test
    void aRequestWithoutTheRightSignatureWakesNothing() throws GeneralSecurityException {
        assertThat(post(PATH, "none", HttpRequest.BodyPublishers.noBody())).isEqualTo(401);
        assertThat(post(PATH, "another secret", new byte[1])).isEqualTo(401);
        assertThat(post(PATH, sign(SECRET, new byte[1]), HttpRequest.BodyPublishers.ofByteArray(new byte[2])))
                .isEqualTo(401);
        for (String path : List.of(
                "/",
                "/metrics",
                "/webhooks/other/worker",
                "/webhooks/team/plain",
                "/webhooks/team/keyless",
                "/webhooks/team/empty")) {
            assertThat(post(path, "\n", new byte[1])).as(path).isEqualTo(404);
        }
        assertThat(woken).isEmpty();
    }

    @Test
    void aBodyPastTheLimitIsRefusedWhetherOrNotItsLengthIsGiven() throws GeneralSecurityException, IOException {
        byte[] body = new byte[WebhookHandler.MAX_BODY_BYTES + 1];
        String signature = sign(SECRET, body);

        assertThat(post(
                        PATH,
                        signature,
                        HttpRequest.BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(body))))
                .isEqualTo(413);
        try (Socket socket =
                new Socket(InetAddress.getLoopbackAddress(), server.getAddress().getPort())) {
            socket.getOutputStream()
                    .write("POST %s HTTP/1.1\r\nX-Hub-Signature-256: %s\r\nContent-Length: 25000000\r\n\r\n"
                            .formatted(PATH, signature)
                            .getBytes(UTF_8));
            assertThat(new String(socket.getInputStream().readNBytes(12), UTF_8))
                    .isEqualTo("HTTP/1.1 413");
        }
        assertThat(woken).isEmpty();
    }

    @Test
    void aFloodIsRefusedAndHardlyReachesTheApiServer() throws GeneralSecurityException {
        assertThat(post(PATH, SECRET, new byte[0])).isEqualTo(202);
        String signature = sign("wrong", new byte[0]);
        cluster.resetCounts();
        AtomicInteger sent = new AtomicInteger();

        await().atMost(Duration.ofMinutes(1))
                .until(() -> IntStream.range(0, 10 * WebhookHandler.MAX_BODIES_PER_SECOND)
                        .parallel()
                        .anyMatch(_ -> post(
                                        "/webhooks/team/name-" + sent.incrementAndGet(),
                                        signature,
                                        HttpRequest.BodyPublishers.noBody())
                                == 429));

        assertThat(cluster.requests(".*").size()).isLessThan(sent.get() / 2);
    }

    @Test
    void aHeadRequestIsRefusedWithoutAWarningInTheLog() throws IOException, InterruptedException {
        List<String> warnings = new CopyOnWriteArrayList<>();
        Logger log = Logger.getLogger("com.sun.net.httpserver");
        log.setFilter(entry -> warnings.add(entry.getMessage()));
        try {
            HttpRequest head = HttpRequest.newBuilder(
                            URI.create("http://127.0.0.1:" + server.getAddress().getPort() + PATH))
                    .HEAD()
                    .build();

            assertThat(http.send(head, HttpResponse.BodyHandlers.discarding()).statusCode())
                    .isEqualTo(405);
            assertThat(warnings).isEmpty();
        } finally {
            log.setFilter(null);
        }
    }
}
