package dev.postern.e2e.release;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.postern.e2e.fixtures.AgentRun;
import dev.postern.e2e.fixtures.Cluster;
import dev.postern.e2e.fixtures.Exclusive;
import dev.postern.e2e.fixtures.Extended;
import dev.postern.e2e.fixtures.GiteaRepo;
import dev.postern.e2e.fixtures.SpawnerFixture;
import dev.postern.kit.Command;
import dev.postern.kit.DemoModel;
import dev.postern.kit.ScriptedModel;
import dev.postern.kit.Server;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Installs and uses Postern with only the files of {@code make dist} and the examples. Each test replaces the operator. */
@Exclusive
class DistIT {
    @TempDir
    private static Path folder;

    private static Server model;

    private static String sh(String script) {
        return Command.sh(folder, "PATH=$PWD/bin:$PATH\n" + script);
    }

    @BeforeAll
    static void replaceTheInstallationWithTheReleaseFiles() {
        ScriptedModel forIssue = new ScriptedModel(
                List.of(
                        ScriptedModel.ToolCall.write("new.txt", "new"),
                        ScriptedModel.ToolCall.structuredOutput(
                                Map.of("status", "done", "summary", Map.of("text", "Done.")))),
                "Done.");
        model = new Server(
                Cluster.ADDRESS,
                0,
                request -> (request.text().contains("Resolve issue") ? forIssue : DemoModel.SCRIPT).handle(request));
        Cluster.sh("cp -r dist/. examples " + folder + "; helm uninstall postern --wait");
        sh("""
                sha256sum --check --quiet SHA256SUMS
                $CLUSTER unload $AGENT_IMAGE; $CLUSTER unload ${AGENT_IMAGE/agent/operator}
                for image in postern-*.tar; do $CLUSTER load $image; done
                tar -xzf kubectl-agent-*.tar.gz; mkdir bin; ln -s $PWD/kubectl-agent/kubectl* bin/""");
    }

    @AfterAll
    static void restore() {
        model.close();
        Cluster.installChart("--take-ownership");
    }

    /** Points the examples' recipes at a new repository with the demo's bug. */
    private static GiteaRepo repoFor(String name, String files) {
        GiteaRepo repo = GiteaRepo.create(name);
        repo.inFreshClone("echo 'echo Helo' > greet.sh; git add -A; git commit -qm Greet; git push -q");
        sh("""
                sed -i -e 's|https://github.com/acme/app.git|%s|; s|targetRepo: .*||; s|pollSeconds: 60|pollSeconds: 2|' \\
                  -e 's|pullRequest: {|& apiUrl: "%s/api/v1",|; s|^  resources:|&\\n    env: [{ name: ANTHROPIC_BASE_URL, value: "%s" }]|' %s""".formatted(repo.cloneUrl(), GiteaRepo.URL, model.url(), files));
        return repo;
    }

    @Test
    void installYamlAndThePluginGiveAPullRequest() {
        GiteaRepo repo = repoFor("from-dist", "examples/bug-fixer.yaml");
        sh(
                "sed -i '/^---/,$d; s/name: bug-fixer/name: from-dist/' examples/bug-fixer.yaml; kubectl apply -f install.yaml; kubectl rollout status deployment postern");
        try {
            assertThat(
                            sh(
                                    "kubectl apply -f examples/bug-fixer.yaml; kubectl agent doctor from-dist; kubectl agent run from-dist -p ticket=ENG-1 --follow"))
                    .endsWith(repo.pulls().getFirst().path("html_url").asText());
        } finally {
            sh(
                    "kubectl delete deployment,service,configmap,serviceaccount,role,rolebinding,networkpolicy,poddisruptionbudget --selector app.kubernetes.io/instance=postern --cascade=foreground");
        }
    }

    @Test
    void allFilesHaveOneVersionAndTheSbomAndSchemasAreComplete() {
        String version = Cluster.AGENT_IMAGE.split(":")[1];

        assertThat(sh("java -jar kubectl-agent-*.jar lint examples/bug-fixer.yaml; java -jar kubectl-agent-*.jar list"))
                .contains("Problems: 0");
        assertThat(sh("ls *.tar *.tgz *.tar.gz *.json *.jar").lines())
                .hasSize(6)
                .allMatch(name -> name.contains("-" + version));
        assertThat(sh("kubectl agent --version; helm show chart postern-*.tgz; grep image: install.yaml"))
                .contains("kubectl-agent " + version, "\nversion: " + version, "postern-operator:" + version);
        assertThat(sh("jq -r '.metadata.component.version, .components[].purl' postern-*.cdx.json"))
                .startsWith(version)
                .contains("org.eclipse.jgit", "picocli", "pkg:deb/debian/git@", "claude-code", "openjdk@25")
                .doesNotContain("testcontainers");
        assertThat(sh("ls kubectl-agent/lib"))
                .contains("postern-client")
                .doesNotContain("postern-operator", "operator-framework", "logback", "micrometer");
        assertThat(sh("jq -r '.properties.spec.additionalProperties' schemas/*.json"))
                .isEqualTo("false\n".repeat(6).strip());
    }

    /** Applies the objects in reverse order, so that each one exists before the object that it refers to. */
    @Test
    @Extended
    void theGitOpsExampleConvergesWithoutTheDefaultStationAndTheArchive() {
        GiteaRepo repo = repoFor("from-git", "examples/gitops/*/*.yaml");
        sh(
                "helm install postern postern-*.tgz --set defaultStation.enabled=false,archive.enabled=false --take-ownership --force-conflicts --wait --timeout 2m");
        try {
            sh(
                    "kubectl kustomize examples/gitops | kubectl agent lint -; kubectl apply -f examples/gitops/spawners -f examples/gitops/stations");
            await().atMost(AgentRun.SHORT_TIMEOUT)
                    .until(
                            () -> health("agentspawner backlog"),
                            health -> health.matches("Progressing .* was not found: create it.*"));

            sh(
                    "kubectl apply -k examples/gitops; kubectl kustomize examples/gitops | kubectl wait -f - --for condition=Ready --timeout 1m");
            repo.repoApi(
                    "POST",
                    "/issues",
                    Map.of(
                            "title",
                            "Fix it",
                            "labels",
                            List.of(repo.repoApi("GET", "/labels", null)
                                    .valueStream()
                                    .filter(label -> label.path("name").asText().equals(SpawnerFixture.READY_LABEL))
                                    .findAny()
                                    .orElseThrow()
                                    .path("id"))));
            await().atMost(Duration.ofMinutes(2)).until(() -> !repo.pulls().isEmpty());

            assertThat(Stream.of("agentspawner", "station", "agentdefinition").map(kind -> health(kind + " backlog")))
                    .allMatch(health -> health.startsWith("Healthy"));
            assertThat(sh("kubectl agent doctor backlog 2>&1 || true"))
                    .contains("! the archive records", "archive.enabled", "at most 700 KiB");
            sh("kubectl agent run upkeep --allow-unfilled --branch main --name refused -f || true");
            assertThat(health("agent refused")).startsWith("Degraded ").contains("the branch main equals the base");
        } finally {
            sh("kubectl delete agentspawner backlog --timeout 1m; helm uninstall postern --wait");
        }
    }

    /** Runs Argo CD's check for that kind, as kubectl reads it from the patch, on the live object. */
    private static String health(String object) {
        return sh("""
                live=$(kubectl get %s --output json)
                { jq -r 'def lua: if type == "object" then "{" + (to_entries | map("[\\(.key | tojson)]=\\(.value | lua)") | join(",")) + "}"
                                  elif type == "array" then "{" + (map(lua) | join(",")) + "}" else tojson end;
                         "obj = " + ({ status, metadata: { generation: .metadata.generation } } | lua) + " function check()"' <<<"$live"
                  kubectl create configmap argocd-cm --dry-run=client --output json | kubectl patch --local -f - --patch-file examples/argocd-health.yaml --output json |
                    jq -r --arg kind "$(jq -r .kind <<<"$live")" '.data["resource.customizations.health.agents.re-cinq.com_" + $kind]'
                  echo 'end print(check().status .. " " .. check().message)'; } | lua -""".formatted(object));
    }
}
