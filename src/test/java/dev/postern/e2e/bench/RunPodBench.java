package dev.postern.e2e.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.postern.crds.agent.AgentStatus;
import dev.postern.e2e.fixtures.AgentRun;
import dev.postern.e2e.fixtures.AgentScripts;
import dev.postern.e2e.fixtures.Cluster;
import dev.postern.e2e.fixtures.Scenario;
import dev.postern.kit.PrivateCa;
import dev.postern.kit.ScriptedModel;
import dev.postern.kit.Server;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.api.parallel.Isolated;

/**
 * Measures the overhead of the gateway and the supervisor. It prints its figures, and asserts only that each run had
 * the expected outcome.
 */
@Isolated
@Execution(ExecutionMode.SAME_THREAD)
class RunPodBench {
    /**
     * The agent runs this client with Gemini CLI's Node. It alternates direct calls to the model with calls through the
     * gateway.
     */
    private static final String CLIENT = """
            const call = (base, size, kind) => new Promise((done, fail) => {
              const body = JSON.stringify({ model: 'claude-sonnet-4-6', kind, messages: Array(size).fill({ role: 'user', content: 'x'.repeat(1000) }) });
              const start = performance.now(); let first;
              require(base.split(':')[0]).request(base + '/v1/messages', { method: 'POST' }, reply =>
                reply.on('data', () => first ??= performance.now() - start).on('end', () => done(first))).on('error', fail).end(body);
            });
            const median = times => times.sort((a, b) => a - b)[times.length >> 1].toFixed(2);
            (async () => {
              const [model, task] = process.argv.slice(2), gateway = process.env.ANTHROPIC_BASE_URL;
              if (task != 'latency') return call(gateway, 1, task);
              for (const size of [1, 100]) {
                const direct = [], through = [];
                for (let i = 0; i < 100; i++) { direct.push(await call(model, size)); through.push(await call(gateway, size)); }
                console.log(`BENCH first byte, ${size} kB request: direct ${median(direct)} ms, through the gateway ${median(through)} ms`);
              }
            })();
            """;

    @Test
    void theGatewayOverTls(@TempDir Path folder) throws Exception {
        PrivateCa ca = PrivateCa.create(folder, Cluster.ADDRESS);
        Cluster.installChart("--set-file network.caBundle=" + folder.resolve("ca.pem"));
        AtomicReference<ScriptedModel> script = new AtomicReference<>();
        String event = "data: {\"type\":\"content_block_delta\",\"delta\":{\"text\":\"" + "x".repeat(42) + "\"}}\n\n";
        Server.Handler handler = request -> request.json().has("kind")
                ? Server.Response.text(
                        200,
                        "text/event-stream",
                        event.repeat(request.json().path("kind").asInt() * 10_000))
                : script.get().handle(request);
        try (Server model = new Server(Cluster.ADDRESS, 0, ca.server(), handler);
                PeakMemorySampler memory = new PeakMemorySampler("postern-gateway.jar", "RssAnon")) {
            for (String task : List.of("latency", "10", "100")) {
                script.set(new ScriptedModel(
                        List.of(ScriptedModel.ToolCall.bash(
                                "/opt/postern/cli/gemini/bin/node --openssl-config=/dev/null - %s %s <<'END'\n%sEND"
                                        .formatted(model.url(), task, CLIENT))),
                        "Done."));

                AgentRun.assertSucceeded(Scenario.withClaudeCode(model)
                        .patchRecipe("delivery: null")
                        .unrestricted()
                        .runToEnd());

                JsonNode result = ScriptedModel.lastToolResult(model.requests().getLast());
                assertThat(result.path("is_error").asBoolean())
                        .as(result.toString())
                        .isFalse();
                System.out.println(result.path("content").asText());
                System.out.printf(
                        "BENCH gateway, %s: peak %.1f MiB anonymous%n",
                        task.equals("latency") ? "200 calls" : "a stream of " + task + " MB", memory.getAndResetMib());
            }
        }
    }

    @Test
    void aRejectedKey() {
        AtomicLong rejected = new AtomicLong();
        try (Server model = new Server(Cluster.ADDRESS, 0, _ -> {
            rejected.set(System.currentTimeMillis());
            return Server.Response.json(401, Map.of());
        })) {
            for (String id : List.of("sonnet", "gpt-5.5", "gemini-2.5-pro", "opencode")) {
                AgentRun.assertFailed(Scenario.withAgentCli(id, model).runToEnd(), "rejected the key");
                System.out.printf(
                        "BENCH a rejected key to Failed, %s: %d ms%n", id, System.currentTimeMillis() - rejected.get());
            }
        }
    }

    @Test
    void theSupervisorBesideAnIdleClone() {
        for (int files : List.of(100, 100_000)) {
            try (Server signal = new Server(Cluster.ADDRESS, 0, _ -> Server.Response.json(404, Map.of()))) {
                Scenario scenario = Scenario.withScriptAgent(
                                Scenario.COMMIT + "; git ls-remote " + signal.url() + " || sleep 600")
                        .allowing(signal.url());
                scenario.repo.inFreshClone("""
                        seq %d | awk 'BEGIN { print "commit refs/heads/main\\ncommitter A <a@example.com> 1600000000 +0000\\ndata 0\\nfrom refs/heads/main^0" }
                          { print "M 644 inline d" $1 %% 400 "/f" $1 "\\ndata " length($1) "\\n" $1 }' | git fast-import --quiet
                        git push -q""".formatted(files));
                AgentRun run = scenario.start();
                await().atMost(Duration.ofMinutes(5))
                        .until(() -> !signal.requests().isEmpty());
                Cluster.sh("sleep 5");

                long start = System.nanoTime();
                Duration before = cpuTime("postern-supervisor.jar");
                Cluster.sh("sleep 30");
                Duration used = cpuTime("postern-supervisor.jar").minus(before);
                System.out.printf(
                        "BENCH supervisor beside an idle clone of %d files: %.2f%% of a core%n",
                        files, 100.0 * used.toNanos() / (System.nanoTime() - start));

                run.cancel();
                assertThat(run.awaitEnd().holdsKeptWork()).isTrue();
            }
        }
    }

    private static Duration cpuTime(String commandLine) {
        return assertThat(PeakMemorySampler.processes(commandLine))
                .singleElement()
                .actual()
                .info()
                .totalCpuDuration()
                .orElseThrow();
    }

    @Test
    void theSupervisorWithHugeOutput() {
        Map<String, String> floods = new LinkedHashMap<>(Map.of("no output", "true"));
        floods.putAll(AgentScripts.FLOODS);
        floods.put("1 GB in lines of 2 bytes", "yes | head -c 1000000000");
        floods.put(
                "1 GB in JSON lines of 900 kB",
                "line=$(yes '[1,\"é\"],' | head -n 100000 | tr -d '\\n'); for i in $(seq 1100); do echo \"{\\\"a\\\":[$line 0]}\"; done");
        try (PeakMemorySampler memory = new PeakMemorySampler("postern-supervisor.jar", "RssAnon")) {
            floods.forEach((name, flood) -> {
                AgentStatus status = Scenario.withScriptAgent(flood + "; " + Scenario.COMMIT)
                        .patchRecipe("output: { sinks: [{ type: http, url: 'http://%s:%d' }] }"
                                .formatted(Cluster.ADDRESS, Server.freePort()))
                        .runToEnd();

                AgentRun.assertSucceeded(status);
                System.out.printf(
                        "BENCH supervisor, %s: peak %.1f MiB anonymous, run of %d s%n",
                        name,
                        memory.getAndResetMib(),
                        Duration.between(Instant.parse(status.startedAt()), Instant.parse(status.completedAt()))
                                .toSeconds());
            });
        }
    }
}
