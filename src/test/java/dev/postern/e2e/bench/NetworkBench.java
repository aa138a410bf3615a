package dev.postern.e2e.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.postern.crds.agent.AgentStatus;
import dev.postern.e2e.fixtures.AgentRun;
import dev.postern.e2e.fixtures.Cluster;
import dev.postern.e2e.fixtures.PackageRegistry;
import dev.postern.e2e.fixtures.Scenario;
import dev.postern.kit.Command;
import dev.postern.kit.PrivateCa;
import dev.postern.kit.ScriptedModel;
import dev.postern.kit.Server;
import dev.postern.kit.Yaml;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CyclicBarrier;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.api.parallel.Isolated;

/** Measures the same work in a confined run and in an unrestricted one, in turns. */
@Isolated
@Execution(ExecutionMode.SAME_THREAD)
class NetworkBench {
    private static final int ROUNDS = 5;
    private static final String SUITE = """
    python3 - <<'END'
    import http.server, threading, urllib.request
    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self): self.send_response(204); self.end_headers()
        def log_message(self, *_): pass
    server = http.server.HTTPServer(('127.0.0.1', 0), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    for _ in range(10000): urllib.request.urlopen('http://127.0.0.1:%d' % server.server_port).close()
    END""";

    @TempDir
    private static Path folder;

    private static PrivateCa ca;

    @BeforeAll
    static void createCa() throws Exception {
        ca = PrivateCa.create(folder, Cluster.ADDRESS);
    }

    /** Returns the time that the work itself took. */
    private static long nanos(String work, String image, UnaryOperator<Scenario> network) {
        AgentStatus status = network.apply(Scenario.withScriptAgent(
                        "cd /tmp; printf %%s \"$CA\" > ca.pem; start=$(date +%%s%%N)\n%s\necho \"took $(($(date +%%s%%N) - start))\""
                                .formatted(work)))
                .patchRecipe("resources: { env: [{ name: CA, value: %s }] }".formatted(Yaml.quote(ca.pem())))
                .patchPod("{ hostAliases: [{ ip: %s, hostnames: [%s] }] }".formatted(Cluster.ADDRESS, PrivateCa.HOST))
                .withImage(Cluster.stationImage(image))
                .runToEnd();
        AgentRun.assertSucceeded(status);
        return Long.parseLong(status.output().replaceFirst("(?s).*took (\\d+).*", "$1"));
    }

    private static void compare(String what, String image, String url, String work) {
        List<Long> confined = new ArrayList<>();
        List<Long> unrestricted = new ArrayList<>();
        nanos(work, image, Scenario::unrestricted);
        for (int round = 0; round < ROUNDS; round++) {
            confined.add(nanos(work, image, scenario -> url.isEmpty() ? scenario : scenario.allowing(url)));
            unrestricted.add(nanos(work, image, Scenario::unrestricted));
        }
        Timings.report(what, confined, unrestricted);
    }

    @Test
    void aLargeDownload() throws IOException {
        String address = Cluster.ADDRESS + ":" + Server.freePort();
        Command.sh(folder, "truncate --size 1000000000 large");
        Process server = new ProcessBuilder(
                        "openssl",
                        "s_server",
                        "-quiet",
                        "-WWW",
                        "-accept",
                        address,
                        "-cert",
                        "server.pem",
                        "-key",
                        "server.key")
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("log").toFile())
                .start();
        try {
            compare(
                    "a download of 1 GB",
                    "toolchain",
                    "https://" + address,
                    "curl -fsS --cacert ca.pem -o large https://" + address + "/large");
        } finally {
            server.destroy();
        }
    }

    @Test
    void manySmallPackages() {
        try (Server registry = new Server(Cluster.ADDRESS, 0, ca.server(), new PackageRegistry())) {
            String url = registry.url().replace(Cluster.ADDRESS, PrivateCa.HOST);
            compare(
                    "npm install of 500 packages",
                    "node",
                    url,
                    "NODE_EXTRA_CA_CERTS=ca.pem npm install --silent --no-audit --no-update-notifier --registry " + url
                            + "/npm/ $(seq -f p%g 500)");
        }
    }

    @Test
    void manyLocalSockets() {
        compare("10,000 local HTTP requests", "toolchain", "", SUITE);
    }

    @Test
    void theGatewayWithManyConnections() {
        Server.Response reply = Server.Response.text(200, "text/plain", "x".repeat(2_000_000));
        CyclicBarrier allOpen = new CyclicBarrier(200);
        try (PeakMemorySampler memory = new PeakMemorySampler("postern-gateway.jar", "RssAnon");
                Server server = new Server(Cluster.ADDRESS, 0, ca.server(), _ -> {
                    assertThatCode(allOpen::await).doesNotThrowAnyException();
                    return reply;
                });
                Server model = new Server(
                        Cluster.ADDRESS,
                        0,
                        new ScriptedModel(
                                List.of(ScriptedModel.ToolCall.bash(
                                        "curl -fsSk --parallel --parallel-immediate --parallel-max 200 '" + server.url()
                                                + "/[1-1000]' | wc -c")),
                                "Done."))) {
            AgentStatus status = Scenario.withAgentCli("sonnet", model)
                    .allowing(server.url())
                    .withImage(Cluster.stationImage("toolchain"))
                    .runToEnd();

            assertThat(status.output()).contains("2000000000");
            System.out.printf(
                    "BENCH gateway, 200 connections and a model: peak %.1f MiB anonymous%n", memory.getAndResetMib());
        }
    }

    @Test
    void theSupervisorWithSocketsInALoop() {
        try (PeakMemorySampler memory = new PeakMemorySampler("postern-supervisor.jar", "RssAnon")) {
            for (int sockets : List.of(10_000, 1_000_000)) {
                long nanos = nanos(
                        "python3 -c 'import socket\nfor _ in range(%d): socket.socket().close()'".formatted(sockets),
                        "toolchain",
                        scenario -> scenario);
                System.out.printf(
                        "BENCH supervisor, %d sockets: peak %.1f MiB anonymous, %.1f µs each%n",
                        sockets, memory.getAndResetMib(), nanos / 1e3 / sockets);
            }
        }
    }
}
