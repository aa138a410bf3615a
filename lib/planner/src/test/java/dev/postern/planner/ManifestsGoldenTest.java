package dev.postern.planner;

import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.kit.Golden;
import dev.postern.planner.pod.RunManifests;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Each folder has the user's manifests, and the Secret and Job that they must give. */
class ManifestsGoldenTest {
    static List<String> folders() throws IOException {
        try (Stream<Path> folders = Files.list(Runs.GOLDEN)) {
            return folders.map(folder -> String.valueOf(folder.getFileName()))
                    .sorted()
                    .toList();
        }
    }

    @ParameterizedTest
    @MethodSource("folders")
    void rendersTheExpectedManifests(String name) throws Exception {
        RunManifests manifests = Runs.planner().render(Runs.read(name));

        String actual = Runs.KUBERNETES.asYaml(manifests.plan()) + Runs.KUBERNETES.asYaml(manifests.job());

        assertThat(actual).isEqualTo(Golden.expected(Runs.GOLDEN.resolve(name).resolve("expected.yaml"), actual));
    }
}
