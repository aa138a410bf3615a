package dev.postern.e2e.release;

import dev.postern.e2e.fixtures.AgentRun;
import dev.postern.e2e.fixtures.Cluster;
import dev.postern.e2e.fixtures.Scenario;
import java.nio.file.Path;

/** Exports what the release wrote in {@link UpgradeCheck}, as the files that {@code ReleasedFixtures} reads. */
final class ReleasedFixtureRecorder {
    private static final Path FOLDER =
            Path.of("dev/kit/src/main/resources/released").toAbsolutePath();

    private ReleasedFixtureRecorder() {}

    static void recordIfAsked(String kinds, Scenario withKeptWork) {
        if (!Boolean.parseBoolean(System.getenv("RECORD_FIXTURES"))) {
            return;
        }
        String secret = new AgentRun(withKeptWork.name)
                .status()
                .delivery()
                .undelivered()
                .secret();
        Cluster.sh("""
                mkdir -p '%1$s/crds'
                cd '%1$s'
                cp "$INSTALL_FROM"/crds/*.yaml crds/
                kubectl get %2$s --output yaml > objects.yaml
                kubectl get secret %3$s --output yaml > kept-work.yaml
                """.formatted(FOLDER, kinds, secret));
        withKeptWork.repo.inFreshClone("git bundle create --quiet '%s/repository.bundle' main".formatted(FOLDER));
    }
}
