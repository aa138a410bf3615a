package dev.postern.planner.pod;

import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.crds.agent.AgentSpec;
import dev.postern.crds.definition.Recipe;
import dev.postern.crds.station.StationSpec;
import dev.postern.kit.ChartDefaults;
import dev.postern.kit.Yaml;
import dev.postern.planner.Planner;
import dev.postern.planner.problem.Rejection;
import dev.postern.planner.request.RunRequest;
import dev.postern.planner.run.PodSettings;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.IOException;
import java.util.Map;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a run's pod needs on a managed cluster. */
class PlacementTest {
    private static final KubernetesSerialization KUBERNETES = new KubernetesSerialization();

    private static Job job(String settings, String template) throws IOException, Rejection {
        StationSpec station = KUBERNETES.convertValue(
                Yaml.patched(
                        Yaml.parse("{ agentDefRef: r, template: { spec: { containers: [{ name: agent }] } } }"),
                        Yaml.parse("template: " + template)),
                StationSpec.class);
        PodSettings pods = KUBERNETES.convertValue(
                Yaml.patched(ChartDefaults.podSettings(), Yaml.parse(settings)), PodSettings.class);
        return new Planner(pods)
                .render(RunRequest.sample(AgentSpec.of("s"), station, KUBERNETES.unmarshal("prompt: x", Recipe.class)))
                .job();
    }

    private static PodSpec pod(String settings, String template) throws IOException, Rejection {
        return job(settings, template).getSpec().getTemplate().getSpec();
    }

    @Test
    void theUserCanBeLeftToThePlatformUnlessTheStationNamesOne() throws IOException, Rejection {
        String settings = "placement: { platformChoosesUser: true }";

        assertThat(KUBERNETES.asYaml(pod(settings, "{}")))
                .contains("runAsNonRoot: true")
                .doesNotContain("runAsUser", "runAsGroup", "passwd");
        assertThat(KUBERNETES.asYaml(pod(settings, "{ spec: { securityContext: { runAsUser: 7 } } }")))
                .contains("runAsUser: 7", "passwd");
    }

    @Test
    void podsKeepToTheArchitectureOfTheImages() throws IOException, Rejection {
        assertThat(pod("placement: { architecture: arm64 }", "{ spec: { nodeSelector: { pool: a } } }")
                        .getNodeSelector())
                .isEqualTo(Map.of("pool", "a", "kubernetes.io/arch", "arm64"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {}                                     | 20Gi
            limits: { ephemeral-storage: 50Gi }   | 50Gi
            requests: { ephemeral-storage: 1Gi }  | 20Gi
            requests: { ephemeral-storage: 30Gi } | 30Gi
            """)
    void everyScratchVolumeHasTheAgentsLimit(String resources, String limit) throws IOException, Rejection {
        PodSpec pod = pod(
                "{}", "{ spec: { containers: [{ name: agent, resources: %s }] } }".formatted(Yaml.parse(resources)));

        assertThat(pod.getVolumes())
                .map(volume -> volume.getEmptyDir())
                .filteredOn(Objects::nonNull)
                .isNotEmpty()
                .allMatch(volume -> volume.getSizeLimit().toString().equals(limit));
    }

    @Test
    void kueuesLabelsReachTheJob() throws IOException, Rejection {
        assertThat(job("{}", "{ metadata: { labels: { kueue.x-k8s.io/queue-name: q, team: a } } }")
                        .getMetadata()
                        .getLabels())
                .containsEntry("kueue.x-k8s.io/queue-name", "q")
                .doesNotContainKey("team");
    }
}
