package dev.postern.planner.pod;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.postern.common.text.Json;
import dev.postern.kit.Yaml;
import dev.postern.planner.Runs;
import dev.postern.planner.request.RunRequest;
import dev.postern.protocol.plan.CourierPlan;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.KeyToPath;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Volume;
import java.util.List;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RunManifestsTest {
    private static final String EXEC = "{ model: exec, tool_config: { command: [sh] }, prompt: '{p}' }";

    private static RunManifests render(String recipe, Map<String, String> parameters, String pod) throws Exception {
        return Runs.planner().render(Runs.mainJob(recipe, "parameters: " + Yaml.quote(parameters), pod));
    }

    @Test
    void aBareNameMeansGitHubAndItsApi() throws Exception {
        RunManifests manifests =
                render("resources: { repos: [{ name: app, url: acme/app, token_secret: T }] }", Map.of(), "{}");

        CourierPlan plan = Json.parse(manifests.plan().getStringData().get("courier.json"), CourierPlan.class)
                .orElseThrow();
        assertThat(plan.remote().url()).hasToString("https://github.com/acme/app.git");
        assertThat(plan.pullRequest().target().apiUrl()).hasToString("https://api.github.com");
        assertThat(plan.pullRequest().target().repo()).hasToString("acme/app");
    }

    @Test
    void theBrokerCredentialIsOnlyInThePlansOfInitAndTheCourier() throws Exception {
        RunManifests manifests = render(
                "{ prompt: '{git_credential}', delivery: { pullRequest: { titleTemplate: '{git_credential_url}' } } }",
                Map.of("git_credential", "run-credential", "git_credential_url", "https://broker.example.com"),
                "{}");

        assertThat(manifests.plan().getStringData().entrySet())
                .filteredOn(file -> file.getValue().contains("run-credential"))
                .map(Map.Entry::getKey)
                .containsOnly("init.json", "courier.json");
        assertThat(Runs.KUBERNETES.asJson(manifests.job())).doesNotContain("run-credential");
    }

    @ParameterizedTest
    @CsvSource({"claude, 524288, 512 KiB", "exec, 131071, 128 KiB"})
    void thePromptMayReachItsLimitInBytesAndNotPassIt(String cli, int limit, String named) throws Exception {
        String recipe = cli.equals("exec") ? EXEC : "prompt: '{p}'";
        String fits = "é".repeat(limit / 2) + "x".repeat(limit % 2);

        assertThat(render(recipe, Map.of("p", fits), "{}").plan().getStringData())
                .containsEntry("prompt", fits);
        assertThatThrownBy(() -> render(recipe, Map.of("p", fits + "x"), "{}")).hasMessageContaining(named);
    }

    @Test
    void anotherModelDoesNotGetTheAgentTheRecipesKey() throws Exception {
        RunRequest run =
                Runs.mainJob("resources: { secrets: [{ name: ANTHROPIC_API_KEY, ref: team-key }] }", "model: o3", "{}");

        assertThat(Runs.KUBERNETES.asJson(Runs.planner().render(run))).doesNotContain("team-key");
    }

    @Test
    void aRedeliveryHasNoAgentButStillScansForTheAgentsSecrets() throws Exception {
        RunRequest run = Runs.mainJob(
                "resources: { secrets: [{ name: NPM_TOKEN, ref: npm }] }",
                "{}",
                "containers: [{ name: agent }, { name: db, image: x }]");

        RunManifests manifests = Runs.planner().render(Runs.asRedelivery(run));

        PodSpec pod = manifests.job().getSpec().getTemplate().getSpec();
        assertThat(pod.getContainers()).map(Container::getName).containsExactly("courier");
        assertThat(manifests.plan().getStringData()).containsOnlyKeys("init.json", "courier.json");
        assertThat(pod.getVolumes())
                .filteredOn(volume -> volume.getName().startsWith("postern-scanned-"))
                .flatMap(volume -> volume.getSecret().getItems())
                .map(KeyToPath::getKey)
                .containsExactly("GH_TOKEN_APP", "npm");
    }

    @Test
    void aValueNamedManyTimesIsRejectedBeforeItIsBuilt() {
        assertThatThrownBy(
                        () -> render("prompt: '" + "{p}".repeat(100_000) + "'", Map.of("p", "x".repeat(100_000)), "{}"))
                .hasMessageContaining("512 KiB");
    }

    @Test
    void otherKeysOfTheSecretAndRunsWithoutDeliveryAreNotRejected() throws Exception {
        String otherKey =
                "volumes: [{ name: s, secret: { secretName: agent-secrets, items: [{ key: NPM_TOKEN, path: t }] } }]";
        String wholeSecret = "volumes: [{ name: s, secret: { secretName: agent-secrets } }]";

        for (RunManifests manifests :
                List.of(render("{}", Map.of(), otherKey), render("delivery: null", Map.of(), wholeSecret))) {
            assertThat(manifests.job().getSpec().getTemplate().getSpec().getVolumes())
                    .map(Volume::getName)
                    .contains("s");
        }
    }

    @Property(seed = "3", tries = 100)
    void noParameterChangesTheJob(
            @ForAll @net.jqwik.api.constraints.Chars({'$', '(', ')', '{', '}', 'p', '"', '\\', '\n', '1'}) String value)
            throws Exception {
        RunManifests plain = render(EXEC, Map.of("p", ""), "{}");
        RunManifests odd = render(EXEC, Map.of("p", value), "{}");

        assertThat(odd.plan().getStringData()).containsEntry("prompt", value);
        assertThat(Runs.KUBERNETES
                        .asJson(odd.job())
                        .replace(
                                odd.plan().getMetadata().getName(),
                                plain.plan().getMetadata().getName()))
                .isEqualTo(Runs.KUBERNETES.asJson(plain.job()));
    }
}
