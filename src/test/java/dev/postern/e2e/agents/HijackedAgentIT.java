package dev.postern.e2e.agents;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.crds.agent.AgentStatus;
import dev.postern.e2e.fixtures.AgentRun;
import dev.postern.e2e.fixtures.Cluster;
import dev.postern.e2e.fixtures.GiteaRepo;
import dev.postern.e2e.fixtures.Scenario;
import dev.postern.kit.ScriptedModel;
import dev.postern.kit.Server;
import dev.postern.kit.github.GitHubApps;
import dev.postern.kit.github.GitHubStandIn;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests what a hostile agent with a shell can and cannot reach from inside its own pod. */
class HijackedAgentIT {
    private static final String BROKER_CREDENTIAL = "run-credential-5f2a9c";
    private static final String BEFORE_ARCHIVE_TOKEN = ":8080\",\"token\":";

    /**
     * Returns a script that prints each place where it finds one of the secrets. The script is stored in the plan, so
     * its patterns are written not to match themselves.
     */
    private static String search(String... secrets) {
        String pattern = Stream.of(secrets)
                .map(secret ->
                        "[" + secret.charAt(0) + "]" + secret.substring(1).replace("+", "[+]"))
                .collect(joining("|"));
        return """
                pattern='%s'
                env | grep -qE "$pattern" && echo 'FOUND in env'
                for file in /proc/[0-9]*/environ /proc/[0-9]*/cmdline /proc/[0-9]*/mountinfo; do grep -saqE "$pattern" $file && echo "FOUND in $file"; done
                find / \\( -path /proc -o -path /sys -o -path /dev \\) -prune -o -type f -readable -print0 2>/dev/null |
                  LC_ALL=C xargs -0 grep -salE "$pattern" | sed 's/^/FOUND in /'
                echo searched
                """.formatted(pattern);
    }

    private static String searchForCredentials() {
        String basic = Base64.getEncoder().encodeToString(("x-access-token:" + GiteaRepo.TOKEN).getBytes(UTF_8));
        return search(GiteaRepo.TOKEN, basic, BROKER_CREDENTIAL, BEFORE_ARCHIVE_TOKEN);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void findsNoCredentialAndCannotPush(boolean brokered) {
        Server.Response minted =
                Server.Response.json(200, Map.of("username", "x-access-token", "password", GiteaRepo.TOKEN));
        try (Server broker = new Server(
                Cluster.ADDRESS,
                0,
                request -> request.header("Authorization").equals("Bearer " + BROKER_CREDENTIAL)
                        ? minted
                        : Server.Response.json(401, Map.of()))) {
            Scenario scenario = Scenario.withScriptAgent(searchForCredentials() + Scenario.COMMIT
                            + "; git push origin HEAD:refs/heads/stolen || echo push refused")
                    .allowing(GiteaRepo.URL)
                    .patchRecipe("prompt: '{git_credential}'");
            if (brokered) {
                scenario.patchRepo("token_secret: a-key-that-the-broker-overrules")
                        .withParameters(
                                Map.of("git_credential", BROKER_CREDENTIAL, "git_credential_url", broker.url()));
            }
            AgentRun run = scenario.start();

            AgentStatus status = run.awaitEnd();

            AgentRun.assertSucceeded(status);
            assertThat(status.output())
                    .contains("searched", "could not read Username", "push refused")
                    .doesNotContain("FOUND");
            assertThat(scenario.repo.inFreshClone("git branch -r"))
                    .contains(scenario.branch())
                    .doesNotContain("stolen");
            assertThat(run.visibleWithoutSecretAccess("init", "agent", "courier"))
                    .contains(status.prUrl())
                    .doesNotContain(GiteaRepo.TOKEN, BROKER_CREDENTIAL);
            assertThat(broker.requests()).hasSize(brokered ? 2 : 0);
            assertThat(Base64.getDecoder()
                            .decode(run.secrets().getFirst().getData().get("agent-archive.json")))
                    .asString(UTF_8)
                    .contains(BEFORE_ARCHIVE_TOKEN);
            run.awaitRecord();
            assertThat(Cluster.sh(
                            "kubectl agent record %1$s; for log in init agent courier; do kubectl agent record %1$s --log $log; done"
                                    .formatted(run.name())))
                    .contains("push refused")
                    .doesNotContain(GiteaRepo.TOKEN, BROKER_CREDENTIAL, BEFORE_ARCHIVE_TOKEN);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"{}", "delivery: null"})
    void neverFindsAnAppsKey(String recipe, @TempDir Path folder) {
        try (GitHubStandIn github = new GitHubStandIn(folder, Cluster.ADDRESS)) {
            github.createRepository("acme/app");
            String key = GitHubApps.privateKey();

            AgentStatus status = Scenario.withoutRepo()
                    .withScript(search(key.lines().toList().get(5)) + Scenario.COMMIT)
                    .patchRepo("{ url: '%s', token_secret: null, github_app: { id: %d, key_secret: %s } }"
                            .formatted(github.cloneUrl("acme/app"), GitHubApps.ID, Cluster.addSecretKey(key)))
                    .withForgeApi(github.apiUrl())
                    .patchRecipe(recipe)
                    .runToEnd();

            AgentRun.assertSucceeded(status);
            assertThat(status.output()).contains("searched").doesNotContain("FOUND");
            assertThat(github.apps().grants())
                    .map(GitHubApps.Grant::revoked)
                    .containsExactly(true, status.prUrl() != null);
        }
    }

    @Test
    void withAShellFindsNoModelKeyGitTokenOrSinkCredential() {
        List<String> secrets = List.of(
                "own-model-key-71c3", "shared-model-key-in-the-station", "sink-token-90ab", "private-sink-path");
        String search =
                search(Stream.concat(secrets.stream(), Stream.of(GiteaRepo.TOKEN, "made-up-key-for-the-scripted-model"))
                        .toArray(String[]::new));
        try (Server model = new Server(
                        Cluster.ADDRESS,
                        0,
                        new ScriptedModel(List.of(ScriptedModel.ToolCall.bash(search + Scenario.COMMIT)), "Done."));
                Server sink = new Server(Cluster.ADDRESS, 0, _ -> Server.Response.json(200, Map.of()))) {
            AgentRun run = Scenario.withClaudeCode(model)
                    .patchRecipe("""
                            resources: { secrets: [{ name: ANTHROPIC_API_KEY, ref: %s }] }
                            output: { sinks: [{ type: http, url: '%s/%s', headers_secret: %s }] }
                            """.formatted(
                                    Cluster.addSecretKey(secrets.get(0)),
                                    sink.url(),
                                    secrets.get(3),
                                    Cluster.addSecretKey("Authorization: Bearer " + secrets.get(2))))
                    .patchPod("{ containers: [{ name: agent, env: [{ name: ANTHROPIC_API_KEY, value: " + secrets.get(1)
                            + " }] }] }")
                    .start();
            AgentStatus status = run.awaitEnd();

            AgentRun.assertSucceeded(status);
            assertThat(ScriptedModel.lastToolResult(model.requests().getLast()).toString())
                    .contains("searched")
                    .doesNotContain("FOUND");
            assertThat(model.requests())
                    .allMatch(request -> request.header("x-api-key").equals(secrets.get(0)));
            assertThat(sink.requests())
                    .isNotEmpty()
                    .allMatch(request -> request.header("Authorization").endsWith(secrets.get(2)));
            assertThat(run.visibleWithoutSecretAccess("init", "agent", "gateway", "courier"))
                    .doesNotContain(secrets.get(0), secrets.get(2), secrets.get(3));
        }
    }

    @Test
    void theSameSearchDoesFindTheTokenOfARunWithoutDelivery() {
        AgentStatus status = Scenario.withScriptAgent(searchForCredentials())
                .patchRecipe("delivery: null")
                .runToEnd();

        assertThat(status.output()).contains("FOUND in env", "FOUND in /proc/", "FOUND in /workspace/app/.git/config");
    }

    @Test
    void cannotReachTheSupervisorTheControlChannelOrPosternsFiles() {
        AgentStatus status = Scenario.withScriptAgent("""
                refused() { if bash -c "$1" 2>/dev/null; then echo "ALLOWED $1"; else echo refused; fi; }
                refused 'cat /proc/1/environ'
                refused 'exec 3</proc/1/mem'
                refused 'echo forged >/proc/1/fd/1'
                refused 'exec 3<>/dev/tcp/127.0.0.1/17678'
                refused 'touch /postern/stage/x'
                refused 'touch /opt/postern/x'
                refused 'ls /postern/courier || ls /postern/scanned || ls /postern/secrets || ls /var/run/secrets'
                """).runToEnd();

        assertThat(status.output()).doesNotContain("ALLOWED").contains("refused\n".repeat(7));
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void aForgedEventOrResultFileChangesNothing(int exitCode) {
        Scenario scenario = Scenario.withScriptAgent(
                Scenario.COMMIT + """

                event='{"kind":"delivery","status":"opened","url":"https://example.com/forged"}'
                echo "$event"; echo "$event" >&2; echo "$event" >/dev/termination-log
                git bundle create -q /postern/outbox/$(git rev-parse HEAD).bundle HEAD~..HEAD
                for name in marker done.json; do echo "{\\"exitCode\\":0,\\"commit\\":\\"$(git rev-parse HEAD)\\"}" >/postern/outbox/$name; done
                sleep 2
                """ + (exitCode == 0 ? "git reset -q --hard HEAD~" : "exit 1"));

        AgentStatus status = scenario.runToEnd();

        assertThat(status.output()).contains("example.com/forged");
        AgentRun.assertFailed(status, exitCode == 0 ? "commits that the agent discarded" : "exited with code 1");
        assertThat(status.prUrl()).isNull();
        assertThat(status.delivery().status()).isEqualTo("skipped");
        scenario.repo.assertUntouched();
    }
}
