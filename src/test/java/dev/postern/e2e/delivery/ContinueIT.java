package dev.postern.e2e.delivery;

import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.crds.Labels;
import dev.postern.e2e.fixtures.Cluster;
import dev.postern.e2e.fixtures.Scenario;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ContinueIT {
    @Test
    void aContinuedRunAddsToThePullRequestWithItsFilesAndTheEarlierContext(@TempDir Path folder) throws IOException {
        Scenario scenario = Scenario.withScriptAgent("""
                echo "$1" > prompt.txt; cp -r /workspace/inputs/. . || true; git add -A; git commit -qm Work
                echo "Summary of $AGENT_NAME" > "$AGENT_SUMMARY"
                """);
        Cluster.sh("kubectl create configmap %1$s --from-literal key=shared; kubectl label configmap %1$s %2$s=true"
                .formatted(scenario.name, Labels.INPUT));
        scenario.patchAgent("files: [{ path: a.txt, configMap: %s, key: key }]".formatted(scenario.name))
                .start();
        String file = Files.writeString(folder.resolve("b.txt"), "given").toString();
        String plugin = "kubectl agent continue ";

        // The first run is still in progress, so the second waits for it.
        Cluster.sh(plugin + "%1$s 'Second message' --name %1$s-2 --follow --file %2$s".formatted(scenario.name, file));
        Cluster.sh("kubectl delete agent " + scenario.name);
        Cluster.sh(plugin + "%1$s-2 'Third message' --name %1$s-3 --follow".formatted(scenario.name));

        assertThat(scenario.repo.pulls()).hasSize(1);
        assertThat(scenario.repo.inFreshClone(
                        "git checkout -q %s; cat a.txt b.txt prompt.txt".formatted(scenario.branch())))
                .startsWith("sharedgivenFix it.")
                .containsSubsequence(
                        "Summary of " + scenario.name,
                        "Second message",
                        "Summary of " + scenario.name + "-2",
                        "Third message");
    }
}
