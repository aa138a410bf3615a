package dev.postern.planner;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.planner.request.RunRequest;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeMount;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the verifier's container gets. The golden folder {@code verified} has a whole pod. */
class VerifierPlanTest {
    private static final String VERIFY = "verify: { checks: [{ name: a, run: b }] }";

    private static PodSpec pod(RunRequest request) throws Exception {
        return Runs.planner().render(request).job().getSpec().getTemplate().getSpec();
    }

    private static Container verifier(PodSpec pod) {
        return pod.getContainers().stream()
                .filter(container -> container.getName().equals("verifier"))
                .findFirst()
                .orElseThrow();
    }

    @Test
    void itMountsNoVolumeThatAnotherRunningContainerCanWrite() throws Exception {
        PodSpec pod = pod(Runs.read("verified"));
        Set<String> writable = Stream.concat(
                        pod.getContainers().stream(),
                        pod.getInitContainers().stream().filter(init -> init.getRestartPolicy() != null))
                .filter(container -> !List.of("verifier", "courier").contains(container.getName()))
                .flatMap(container -> container.getVolumeMounts().stream())
                .filter(mount -> !Boolean.TRUE.equals(mount.getReadOnly())
                        && !mount.getName().equals("npmrc"))
                .map(VolumeMount::getName)
                .collect(toSet());

        assertThat(writable).contains("cache", "socket", "workspace");
        assertThat(verifier(pod).getVolumeMounts())
                .map(VolumeMount::getName)
                .contains("npmrc", "tools")
                .doesNotContainAnyElementsOf(writable);
        assertThat(verifier(pod).getSecurityContext().getReadOnlyRootFilesystem())
                .isTrue();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            model: exec, tool_config: { command: [a] } | ANTHROPIC_API_KEY | { name: A, value: b }
            model: sonnet                              | AWS_SECRET_ACCESS_KEY | { name: CLAUDE_CODE_USE_BEDROCK, value: "1" }
            model: opencode/openrouter/x               | OPENROUTER_API_KEY | { name: A, value: b }
            """)
    void itLacksTheKeyOfAnAgentThatCallsItsModelDirectly(String model, String variable, String env) throws Exception {
        PodSpec pod = pod(Runs.mainJob(
                "{ %s, %s, network: { unrestricted: true }, resources: { env: [%s], secrets: [{ name: %s, ref: of-the-model }, { name: NPM_TOKEN, ref: npm }] } }"
                        .formatted(model, VERIFY, env, variable),
                "{}",
                "{}"));

        assertThat(pod.getContainers().getLast().getEnv().toString()).contains("of-the-model");
        assertThat(verifier(pod).getEnv().toString()).contains("npm").doesNotContain("of-the-model");
    }

    @Test
    void itLacksTheVolumeWithTheKeyFileOfACloud() throws Exception {
        PodSpec pod = pod(Runs.mainJob("{ %s, network: { unrestricted: true } }".formatted(VERIFY), "{}", """
                containers:
                  - name: agent
                    env: [{ name: CLAUDE_CODE_USE_VERTEX, value: "1" }, { name: GOOGLE_APPLICATION_CREDENTIALS, value: /keys/google/key.json }]
                    volumeMounts: [{ name: google, mountPath: /keys/google }, { name: npm, mountPath: /keys/npm }]
                volumes: [{ name: google, secret: { secretName: google } }, { name: npm, secret: { secretName: npm } }]
                """));

        assertThat(verifier(pod).getVolumeMounts())
                .map(VolumeMount::getName)
                .contains("npm")
                .doesNotContain("google");
    }

    @Test
    void aRedeliveryHasTheStationsContainersAndEveryVolumeThatTheyMountButNoAgent() throws Exception {
        PodSpec pod = pod(
                Runs.asRedelivery(
                        Runs.mainJob(
                                VERIFY,
                                "{}",
                                "containers: [{ name: agent }, { name: db, image: db, volumeMounts: [{ name: postern-tmp, mountPath: /tmp }] }]")));

        assertThat(pod.getContainers()).map(Container::getName).containsExactly("courier", "verifier", "db");
        assertThat(pod.getVolumes()).map(Volume::getName).contains("postern-tmp");
    }
}
