package dev.postern.e2e.delivery;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.postern.crds.agent.AgentStatus;
import dev.postern.crds.spawner.AgentSpawner;
import dev.postern.crds.spawner.Claim;
import dev.postern.e2e.fixtures.AgentRun;
import dev.postern.e2e.fixtures.Cluster;
import dev.postern.e2e.fixtures.Extended;
import dev.postern.e2e.fixtures.GiteaRepo;
import dev.postern.e2e.fixtures.Scenario;
import dev.postern.e2e.fixtures.SpawnerFixture;
import dev.postern.kit.Server;
import dev.postern.kit.Yaml;
import dev.postern.protocol.event.Event;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests, on Gitea, the checks that init makes before the agent starts, and its choice of a branch. */
class PreflightIT {
    private static void assertFailsInInit(Scenario scenario, String reason) {
        AgentStatus status = scenario.runToEnd();

        AgentRun.assertFailed(status, reason);
        assertThat(status.conditions().getFirst().getReason()).isEqualTo("InitFailed");
    }

    @ParameterizedTest
    @CsvSource({
        "PATCH, '', 'archived: true', is archived",
        "PATCH, '', 'has_pull_requests: false', pull requests are switched off",
        "POST, /branch_protections, '{ rule_name: agent/**, enable_push: false }', is a protected branch"
    })
    void aSettingThatStopsDeliveryFailsInit(String method, String path, String setting, String reason) {
        Scenario scenario = Scenario.withScriptAgent(Scenario.COMMIT);
        scenario.repo.repoApi(method, path, Yaml.parse(setting));

        assertFailsInInit(scenario, reason);
    }

    @Test
    void aMirrorFailsInit() {
        GiteaRepo original = Scenario.withScriptAgent("true").repo;
        String name = original.fullName().split("/")[1] + "-mirror";
        GiteaRepo.api(
                "POST",
                "repos/migrate",
                Map.of(
                        "clone_addr",
                        original.cloneUrl(),
                        "auth_username",
                        GiteaRepo.USER,
                        "auth_password",
                        GiteaRepo.TOKEN,
                        "repo_name",
                        name,
                        "mirror",
                        true));

        assertFailsInInit(
                Scenario.forRepo(new GiteaRepo(GiteaRepo.USER + "/" + name)).withScript(Scenario.COMMIT),
                "is a mirror");
    }

    @Test
    void anApiUrlWithoutItsPathFailsInit() {
        assertFailsInInit(Scenario.withScriptAgent(Scenario.COMMIT).withForgeApi(GiteaRepo.URL), "apiUrl");
    }

    @Test
    void anUnrelatedTargetFailsInit() {
        Scenario scenario = Scenario.withScriptAgent(Scenario.COMMIT);

        assertFailsInInit(
                scenario.patchAgent("targetRepo: "
                        + GiteaRepo.create(scenario.name + "-other").fullName()),
                "is not a fork of");
    }

    @Test
    void aReadOnlyCredentialFailsInit() {
        Scenario scenario = Scenario.withScriptAgent(Scenario.COMMIT);
        String reader = scenario.repo.addUser("reader", "read");
        String password = UUID.randomUUID().toString();
        GiteaRepo.api(
                "PATCH",
                "admin/users/" + reader,
                Map.of("login_name", reader, "password", password, "must_change_password", false));
        try (Server broker = new Server(
                Cluster.ADDRESS, 0, _ -> Server.Response.json(200, Map.of("username", reader, "password", password)))) {
            assertFailsInInit(
                    scenario.withParameters(
                            Map.of("git_credential", "for-this-run", "git_credential_url", broker.url())),
                    "the credential may not push");
        }
    }

    @Test
    @Extended
    void deliversDespiteABranchNamedAgentAndRulesThatAllowThePush() {
        Scenario scenario = Scenario.withScriptAgent(Scenario.COMMIT);
        scenario.repo.inFreshClone("git push -q origin HEAD:refs/heads/agent");
        for (String rule : List.of(
                "{ rule_name: '*', enable_push: false }",
                "{ rule_name: 'agent*/**', enable_push: false, unprotected_file_patterns: '*.txt' }",
                "{ rule_name: '**', enable_push: false }")) {
            scenario.repo.repoApi("POST", "/branch_protections", Yaml.parse(rule));
        }

        AgentStatus status = scenario.runToEnd();

        AgentRun.assertSucceeded(status);
        assertThat(List.of(
                        status.branch(),
                        status.delivery().branch(),
                        scenario.repo.pulls().getFirst().at("/head/ref").asText()))
                .containsOnly("agent_2/" + scenario.name);
    }

    @Test
    @Extended
    void aRedeliveryGoesToTheBranchThatInitChose() {
        Scenario scenario = Scenario.withScriptAgent(Scenario.COMMIT + "; exit 1");
        scenario.repo.inFreshClone(
                "git commit -q --allow-empty -m Earlier; git push -q origin HEAD:refs/heads/" + scenario.branch());
        assertThat(scenario.runToEnd().branch()).isEqualTo(scenario.branch() + "_2");

        AgentStatus again = Scenario.withoutRepo()
                .patchAgent("{ stationRef: %1$s, redeliver: %1$s }".formatted(scenario.name))
                .createAgent()
                .awaitEnd();

        AgentRun.assertSucceeded(again);
        assertThat(again.delivery().branch()).isEqualTo(scenario.branch() + "_2");
    }

    @Test
    @Extended
    void anIssueThatIsReopenedAfterASquashStartsFromTheCurrentBase() {
        Scenario scenario = Scenario.withScriptAgent("echo line >> log.txt; git add -A; git commit -qm Work");
        GiteaRepo repo = scenario.repo;
        SpawnerFixture spawner = SpawnerFixture.forIssues(scenario, "followUp: { reviews: true }");
        try {
            int issue = spawner.openReadyIssue("text");
            AgentRun.assertSucceeded(spawner.awaitRun(1).awaitEnd());
            spawner.awaitLabels(issue);
            // Gitea merges nothing until it has checked the pull request.
            await().atMost(AgentRun.SHORT_TIMEOUT)
                    .pollInterval(Duration.ofSeconds(1))
                    .untilAsserted(() -> repo.repoApi("POST", "/pulls/2/merge", Map.of("Do", "squash")));
            await().atMost(AgentRun.SHORT_TIMEOUT)
                    .until(
                            () -> repo.repoApi("GET", "/issues/" + issue, null)
                                    .path("state")
                                    .asText(),
                            "closed"::equals);
            repo.repoApi("PATCH", "/issues/" + issue, Map.of("state", "open"));
            spawner.addReadyLabel(issue, GiteaRepo.USER);

            AgentStatus second = spawner.awaitRun(2).awaitEnd();

            AgentRun.assertSucceeded(second);
            assertThat(second.branch()).isEqualTo("agents/issue-1_2");
            assertThat(repo.inFreshClone("git rev-parse origin/agents/issue-1_2~"))
                    .isEqualTo(repo.inFreshClone("git rev-parse origin/main"));
            spawner.awaitLabels(issue);
            assertThat(Cluster.CLIENT
                            .resources(AgentSpawner.class)
                            .withName(scenario.name)
                            .require()
                            .getStatus()
                            .issues())
                    .map(Claim::branch)
                    .containsExactly("agents/issue-1_2");

            repo.repoApi(
                    "POST",
                    "/pulls/3/reviews?sudo=" + repo.addUser("writer", "write"),
                    Map.of("event", "REQUEST_CHANGES", "body", "More."));
            assertThat(spawner.awaitRun(3).awaitEnd().prUrl()).isEqualTo(second.prUrl());
        } finally {
            spawner.delete();
        }
    }

    @Test
    @Extended
    void aCancelDoesNotWaitForTheForgeAndThePullRequestIsStillFound() {
        CompletableFuture<Server.Response> opened = new CompletableFuture<>();
        CompletableFuture<Server.Response> never = new CompletableFuture<>();
        try (Server api = new Server(Cluster.ADDRESS, 0, request -> {
            Server.Response response = GiteaRepo.forward(request);
            return request.method().equals("POST") && opened.complete(response) ? never.join() : response;
        })) {
            Scenario scenario = Scenario.withScriptAgent(Scenario.COMMIT).withForgeApi(api.url() + "/api/v1");
            AgentRun run = scenario.start();
            await().atMost(Duration.ofMinutes(3)).until(opened::isDone);

            run.cancel();

            assertThat(run.awaitEnd().prUrl())
                    .isEqualTo(scenario.repo.pulls().getFirst().path("html_url").asText());
            assertThat(run.visibleWithoutSecretAccess("courier"))
                    .contains(Event.Delivery.stoppedDuringPush().reason());
        } finally {
            never.cancel(true);
        }
    }
}
