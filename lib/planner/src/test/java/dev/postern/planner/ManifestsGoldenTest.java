package dev.postern.planner;

import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.kit.Golden;
import dev.postern.planner.pod.RunManifests;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each folder has the user's manifests, and the Secret and Job that they must give. */
class ManifestsGoldenTest {
    @ParameterizedTest
    @ValueSource(strings = {"main-job", "own-station", "no-delivery"})
    void rendersTheExpectedManifests(String name) throws Exception {
        RunManifests manifests = RunManifests.render(Runs.read(name), Runs.settings());

        String actual = Runs.KUBERNETES.asYaml(manifests.plan()) + Runs.KUBERNETES.asYaml(manifests.job());

        assertThat(actual).isEqualTo(Golden.expected(Runs.GOLDEN.resolve(name).resolve("expected.yaml"), actual));
    }
}
