package dev.postern.planner;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.postern.crds.agent.AgentSpec;
import dev.postern.crds.definition.DeliverySpec;
import dev.postern.kit.RejectionCase;
import dev.postern.kit.Yaml;
import dev.postern.planner.pod.RunManifests;
import dev.postern.planner.problem.Problem;
import dev.postern.planner.request.RunRequest;
import dev.postern.planner.run.StationVolumes;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.KeyToPath;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeMount;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Combines valid variations and mistakes at random, with fixed seeds. */
class PlannerPropertyTest {
    private static final int CASES = 3000;

    private record Patch(JsonNode recipe, JsonNode agent, JsonNode pod) {}

    private static List<RunRequest> requests() throws IOException {
        List<Patch> variations = Yaml.parse(Files.readString(Path.of("src/test/resources/valid-variations.yaml")))
                .valueStream()
                .map(entry -> new Patch(entry.path("recipe"), entry.path("agent"), entry.path("pod")))
                .toList();
        List<Patch> mistakes = RejectionCase.all().stream()
                .map(rejection -> new Patch(rejection.recipe(), rejection.agent(), rejection.pod()))
                .toList();
        Random random = new Random(12);
        List<RunRequest> requests = new ArrayList<>();
        while (requests.size() < CASES) {
            // A later patch may undo an earlier mistake, which leaves inputs that are only just valid.
            List<Patch> patches = Stream.generate(() -> random.nextInt(4) == 0 ? mistakes : variations)
                    .limit(1 + random.nextInt(5))
                    .map(choices -> choices.get(random.nextInt(choices.size())))
                    .toList();
            apply(patches).map(request -> vary(request, random)).ifPresent(requests::add);
        }
        return requests;
    }

    /** Returns empty for a combination that lacks a field which the CRD requires. */
    private static Optional<RunRequest> apply(List<Patch> patches) throws IOException {
        RunRequest request = Runs.read(
                "main-job",
                patches.stream().map(Patch::recipe).toList(),
                patches.stream().map(Patch::agent).toList(),
                patches.stream().map(Patch::pod).toList());
        return Optional.of(request)
                .filter(_ -> Stream.ofNullable(request.recipe().delivery())
                        .map(DeliverySpec::pullRequest)
                        .allMatch(wanted -> wanted != null && wanted.base() != null && wanted.titleTemplate() != null));
    }

    private static RunRequest vary(RunRequest request, Random random) {
        return switch (random.nextInt(6)) {
            case 0 -> request.withSampleIssue();
            case 1 -> Runs.asRedelivery(request);
            default -> request;
        };
    }

    @Test
    void everyRunThatValidatesAlsoPlans() throws Exception {
        Planner planner = Runs.planner();
        List<RunRequest> valid = requests().stream()
                .filter(request -> planner.problems(request).isEmpty())
                .toList();

        assertThat(valid).hasSizeBetween(CASES / 4, CASES * 3 / 4);
        for (RunRequest request : valid) {
            assertIsConsistent(planner.render(request));
        }
    }

    /** Only a crash gives a problem without a field. */
    @Test
    void noRunCrashesThePlanner() throws IOException {
        Planner planner = Runs.planner();
        for (RunRequest request : requests()) {
            assertThat(planner.problems(request)).map(Problem::field).doesNotContain("");
        }
    }

    @Test
    void whatMakesARecipeNotReadyAlsoRejectsItsRuns() throws IOException {
        Planner planner = Runs.planner();
        int notReady = 0;
        for (RunRequest request : requests()) {
            List<Problem> ofRecipe =
                    planner.readiness(request.recipe(), request.station()).problems();
            RunRequest plain = RunRequest.sample(AgentSpec.of("any"), request.station(), request.recipe());

            assertThat(planner.problems(plain))
                    .containsAll(ofRecipe)
                    .noneMatch(problem -> problem.field().isEmpty());
            notReady += ofRecipe.isEmpty() ? 0 : 1;
        }
        assertThat(notReady).isGreaterThan(CASES / 4);
    }

    /** These are the mistakes in a Job for which a cluster would refuse it, or leave its pod waiting. */
    private static void assertIsConsistent(RunManifests manifests) {
        PodSpec pod = manifests.job().getSpec().getTemplate().getSpec();
        List<Container> containers = Stream.concat(pod.getInitContainers().stream(), pod.getContainers().stream())
                .toList();
        List<String> volumes = pod.getVolumes().stream().map(Volume::getName).toList();

        assertThat(pod.getContainers()).isNotEmpty();
        assertThat(containers).map(Container::getName).doesNotHaveDuplicates();
        assertThat(volumes).doesNotHaveDuplicates();
        for (Container container : containers) {
            assertThat(container.getVolumeMounts())
                    .map(VolumeMount::getName)
                    .filteredOn(StationVolumes::isReserved)
                    .isSubsetOf(volumes);
            assertThat(container.getVolumeMounts())
                    .map(VolumeMount::getMountPath)
                    .doesNotHaveDuplicates();
        }
        assertThat(pod.getVolumes())
                .filteredOn(volume -> volume.getName().startsWith("postern-plan-"))
                .flatMap(volume -> volume.getSecret().getItems())
                .map(KeyToPath::getKey)
                .isSubsetOf(manifests.plan().getStringData().keySet());
    }
}
