package dev.postern.e2e.release;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.postern.e2e.fixtures.AgentRun;
import dev.postern.e2e.fixtures.Cluster;
import dev.postern.e2e.fixtures.Exclusive;
import dev.postern.e2e.fixtures.Extended;
import dev.postern.e2e.fixtures.GiteaRepo;
import dev.postern.e2e.fixtures.Scenario;
import dev.postern.e2e.fixtures.SpawnerFixture;
import dev.postern.kit.ConnectProxy;
import dev.postern.kit.PrivateCa;
import dev.postern.kit.Yaml;
import dev.postern.kit.github.GitHubStandIn;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** These tests replace the operator, so no other test may run at the same time. */
@Exclusive
class ChartIT {
    private static final String INSTALL =
            "helm upgrade --install postern %s --values dev/values.yaml --force-conflicts --wait --timeout 2m";

    @Test
    void theOperatorHasOnlyThePermissionsThatItUses() {
        String asOperator = " --as system:serviceaccount:ai-agents:postern || true";

        assertThat(Cluster.sh("kubectl auth can-i create jobs" + asOperator)).isEqualTo("yes");
        for (String permission : List.of(
                "get secrets",
                "list secrets",
                "create pods",
                "create serviceaccounts/postern-reader --subresource token",
                "create pods --subresource exec",
                "update agentdefinitions",
                "create jobs --namespace default")) {
            assertThat(Cluster.sh("kubectl auth can-i " + permission + asOperator))
                    .as(permission)
                    .isEqualTo("no");
        }
    }

    @Test
    void crdsUpgradeWithTheChartAndARunSurvivesAnUninstall(@TempDir Path folder) {
        String description =
                "kubectl get crd agents.agents.re-cinq.com --output 'jsonpath={..openAPIV3Schema.description}'";
        Cluster.sh(
                "cp -r charts/postern %1$s; sed -i 's/An Agent is one run of a recipe/Newer text/' %1$s/postern/files/agents.yaml"
                        .formatted(folder));

        Cluster.sh(INSTALL.formatted(folder.resolve("postern")));
        assertThat(Cluster.sh(description)).startsWith("Newer text");

        Scenario scenario = Scenario.withScriptAgent("sleep 3; " + Scenario.COMMIT);
        AgentRun run = scenario.start();
        run.awaitReason("AgentRunning");
        Cluster.sh("helm uninstall postern --wait");
        await().atMost(AgentRun.LONG_TIMEOUT).until(() -> !scenario.repo.pulls().isEmpty());
        Cluster.sh(INSTALL.formatted("charts/postern"));

        assertThat(run.awaitEnd().prUrl())
                .isEqualTo(scenario.repo.pulls().getFirst().path("html_url").asText());
        assertThat(Cluster.sh(description)).startsWith("An Agent is one run of a recipe");
    }

    @Test
    @Extended
    void theChartsPrivateCaAndProxyApplyToEveryRun(@TempDir Path folder) throws Exception {
        PrivateCa ca = PrivateCa.create(folder, Cluster.ADDRESS);
        try (GitHubStandIn github = new GitHubStandIn(folder, Cluster.ADDRESS, ca.server());
                ConnectProxy proxy =
                        new ConnectProxy(Cluster.ADDRESS, URI.create(github.apiUrl())).requireLogin("team:pass@word")) {
            github.createRepository("acme/app");
            Cluster.sh(INSTALL.formatted("charts/postern") + " --set-file network.caBundle=" + folder.resolve("ca.pem")
                    + " --set network.httpsProxy=" + proxy.url().replace("http://", "team:pass%40word@"));
            Supplier<Scenario> behindTheProxy = () -> Scenario.withoutRepo()
                    .patchRepo("{ url: '%s', token_secret: %s }"
                            .formatted(
                                    github.cloneUrl("acme/app").replace(Cluster.ADDRESS, PrivateCa.HOST),
                                    Cluster.addSecretKey(GitHubStandIn.TOKEN)))
                    .withForgeApi(github.apiUrl().replace(Cluster.ADDRESS, PrivateCa.HOST));

            AgentRun.assertSucceeded(
                    behindTheProxy.get().withScript(Scenario.COMMIT).runToEnd());
            AgentRun.assertSucceeded(behindTheProxy
                    .get()
                    .withScript(Scenario.COMMIT + "; git push -q")
                    .patchRecipe("delivery: null")
                    .runToEnd());

            assertThat(github.pulls().all()).hasSize(1);
        } finally {
            Cluster.sh(INSTALL.formatted("charts/postern") + " --reset-values");
        }
    }

    /** The spawner has an issue in progress, and starts out with the finalizer that earlier releases gave it. */
    @Test
    @Extended
    void aNamespaceWithASpawnerCanBeDeletedAfterAnUninstall() {
        Scenario scenario = Scenario.withScriptAgent("true").patchPod("{ nodeSelector: { absent: node } }");
        String namespace = scenario.name;
        Cluster.sh("""
                kubectl create namespace %1$s
                kubectl --namespace %1$s create secret generic agent-secrets --from-literal GH_TOKEN_APP=%2$s
                """.formatted(namespace, GiteaRepo.TOKEN));
        scenario.createAllIn(namespace);
        Cluster.create(
                namespace,
                "AgentSpawner",
                "worker",
                Yaml.parse("{ stationRef: %s, issues: { pollSeconds: 2 } }".formatted(scenario.name)));
        Cluster.sh("""
                kubectl --namespace %1$s patch agentspawner worker --type merge \\
                  --patch '{"metadata": {"finalizers": ["agents.re-cinq.com/issues"]}}'
                helm install postern charts/postern --namespace %1$s --values dev/values.yaml \\
                  --set crds.install=false,operator.replicas=1 --wait --timeout 2m
                """.formatted(namespace));
        SpawnerFixture spawner = new SpawnerFixture(scenario);
        spawner.awaitLabels(spawner.openReadyIssue("text"), "agent-working");

        Cluster.sh("helm uninstall postern --namespace %1$s --wait; kubectl delete namespace %1$s --timeout 2m"
                .formatted(namespace));

        assertThat(Cluster.CLIENT.namespaces().withName(namespace).get()).isNull();
    }

    @Test
    void aLauncherCanStartAndCancelRunsAndNothingMore() {
        Cluster.sh("kubectl create rolebinding launcher --role postern-launcher --user launcher");

        assertThat(Stream.of(
                                "create agents",
                                "patch agents",
                                "get pods --subresource log",
                                "get secrets",
                                "create agentdefinitions",
                                "patch stations",
                                "patch agents --subresource status")
                        .map(permission -> Cluster.sh("kubectl auth can-i " + permission + " --as launcher || true")))
                .containsExactly("yes", "yes", "yes", "no", "no", "no", "no");
    }

    /** The upgrades also happen in the middle of a run. */
    @Test
    void eachWatchedNamespaceUsesItsOwnSecretAndNetworkPolicyAndRecords(@TempDir Path folder) {
        Scenario during = Scenario.withScriptAgent("until [ -e /tmp/go ]; do sleep 1; done; " + Scenario.COMMIT);
        AgentRun run = during.start();
        run.awaitReason("AgentRunning");
        Cluster.sh(
                "for name in named other; do kubectl create namespace $name; kubectl --namespace $name create secret generic agent-secrets --from-literal WHOSE=$name; done");
        Scenario probe = Scenario.withoutRepo()
                .withScript("echo of $WHOSE")
                .patchRecipe("{ delivery: null, resources: { repos: null, secrets: [{ name: WHOSE, ref: WHOSE }] } }");
        String outcome =
                "kubectl --namespace %1$s wait agents --all --for condition=Ready --timeout 1m; kubectl --namespace %1$s get networkpolicy/postern-runs agent/%2$s --output yaml";
        try {
            Cluster.installChart("--set 'watchNamespaces={ai-agents,named}'");
            Stream.of("other", "named").forEach(probe::createAllIn);
            assertThat(Cluster.sh(outcome.formatted("named", probe.name))).contains("of named", "169.254.0.0/16");
            assertThat(Cluster.sh("kubectl --namespace other get jobs,networkpolicies --output name"))
                    .isEmpty();

            Cluster.installChart("--set 'watchNamespaces={*}'");
            assertThat(Cluster.sh(outcome.formatted("other", probe.name))).contains("of other", "169.254.0.0/16");
            assertThatAReaderGetsOnlyItsOwnNamespace(probe.name, folder);
        } finally {
            Cluster.installChart("");
        }
        Cluster.sh("kubectl exec job/agent-job-" + run.name() + " -- touch /tmp/go");
        assertThat(run.awaitEnd().prUrl()).isNotNull();
    }

    /** The namespaces named and other each have a run of this name. */
    private static void assertThatAReaderGetsOnlyItsOwnNamespace(String run, Path folder) {
        Cluster.sh("""
         kubectl --namespace named create serviceaccount dev
         kubectl --namespace named create rolebinding dev --clusterrole postern-reader --serviceaccount named:dev
         kubectl config view --raw --output json |
           jq --arg token "$(kubectl --namespace named create token dev)" '.users[0].user = { $token }' > %s/dev""".formatted(folder));
        UnaryOperator<String> asReader =
                command -> Cluster.sh("KUBECONFIG=%s/dev %s 2>&1 || true".formatted(folder, command));
        String otherUid =
                Cluster.sh("kubectl --namespace other get agent %s --output jsonpath={.metadata.uid}".formatted(run));
        await().atMost(AgentRun.SHORT_TIMEOUT)
                .ignoreExceptions()
                .until(() -> Cluster.sh("kubectl agent --namespace other record --log agent " + otherUid)
                        .contains("of other"));

        assertThat(asReader.apply("kubectl agent --namespace named logs " + run))
                .contains("of named");
        assertThat(asReader.apply("kubectl agent --namespace named cost --by namespace --since 1h --output csv"))
                .contains("named,1")
                .doesNotContain("other");
        assertThat(asReader.apply("kubectl agent --namespace named record " + otherUid))
                .contains("has no run");
        assertThat(asReader.apply("kubectl agent --namespace other list --archived"))
                .contains("may not read")
                .doesNotContain(run);
        assertThat(
                        asReader.apply(
                                "kubectl get --raw /api/v1/namespaces/ai-agents/services/postern-archive/proxy/api/v1/runs?namespace=other"))
                .contains("Forbidden")
                .doesNotContain(run);
        assertThat(Cluster.sh("kubectl agent cost --by namespace --since 1h --output csv"))
                .contains("named,1", "other,1");
    }
}
