package dev.postern.e2e.bench;

import dev.postern.crds.Labels;
import dev.postern.e2e.fixtures.AgentRun;
import dev.postern.e2e.fixtures.CampaignFixture;
import dev.postern.e2e.fixtures.Cluster;
import dev.postern.e2e.fixtures.Scenario;
import dev.postern.kit.github.GitHubStandIn;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.api.parallel.Isolated;

/** Times each command of the plugin from its start to its exit, in turns with the nearest command of kubectl. */
@Isolated
@Execution(ExecutionMode.SAME_THREAD)
class PluginBench {
    private static final int ROUNDS = 5;
    private static final String HELP = "kubectl agent --help";

    private static void compare(String what, String command, String baseline) {
        List<Long> nanos = new ArrayList<>();
        List<Long> baselineNanos = new ArrayList<>();
        for (int round = 0; round < ROUNDS; round++) {
            nanos.add(Timings.nanos(() -> Cluster.sh("kubectl agent " + command + " >/dev/null")));
            baselineNanos.add(Timings.nanos(() -> Cluster.sh(baseline + " >/dev/null")));
        }
        Timings.report("plugin, " + what, nanos, baselineNanos);
    }

    @Test
    void commandsThatNeedNoCluster(@TempDir Path folder) {
        compare("--help", "--help", "kubectl --help");
        compare("render", "render examples/bug-fixer.yaml", HELP);
        compare("schemas", "schemas " + folder.resolve("schemas"), HELP);
        for (int size : List.of(1, 1_000, 10_000)) {
            Path files = folder.resolve("size-" + size);
            Cluster.sh("""
                    mkdir -p %1$s/recipes; recipe=$(<examples/recipes/task.yaml); cd %1$s
                    for n in $(seq %2$d); do echo "${recipe//: task/: task-$n}" > recipes/$n.yaml; done
                    git init -q; git remote add origin https://github.com/acme/app.git; echo '{"scripts": {"test": "jest"}}' > package.json
                    seq %2$d | jq -s '{packages: map({resolved: "https://packages.example.com/p\\(.).tgz", integrity: ("x" * 300)})}' > package-lock.json""".formatted(files, size));
            compare(
                    "lint of %,d files".formatted(size),
                    "lint " + files + "/recipes",
                    "kubectl label --local --output name a=b -f " + files + "/recipes");
            compare("init with %,d packages".formatted(size), "init -C " + files + " -", HELP);
        }
    }

    @Test
    void commandsForOneRun() throws IOException {
        Scenario scenario = Scenario.withScriptAgent("seq 20; " + Scenario.COMMIT + "; exit 1");
        AgentRun small = scenario.start();
        small.awaitRecord();
        AgentRun large = Scenario.withScriptAgent(
                        "for file in $(seq 5000); do seq $file $((file + 19)) > $file.txt; done; git add -A; git commit -qm Add; head -c 6M /dev/urandom | base64; exit 1")
                .start();
        large.awaitEnd();
        large.awaitRecord();
        String get = "kubectl get --output json agent " + small.name();

        compare("doctor", "doctor " + scenario.name, get);
        compare("record", "record " + small.name(), get);
        compare("cost", "cost", get);
        compare("list --archived", "list --archived", get);
        for (AgentRun run : List.of(small, large)) {
            String size = run.equals(small) ? "small" : "large";
            compare(
                    "logs of a " + size + " run",
                    "logs " + run.name(),
                    "kubectl logs --all-containers job/" + run.status().jobName());
            compare("diff of a " + size + " run", "diff " + run.name(), get);
        }
        LargeTranscript.replace(large, 100_000_000);
        Cluster.sh("kubectl delete agent " + large.name());
        compare("logs of 100 MB from the archive", "logs " + large.name(), "kubectl agent logs --raw " + large.name());

        Cluster.sh(
                "kubectl patch station %s --type merge --patch 'spec: { template: { spec: { nodeSelector: { absent: node } } } }'"
                        .formatted(scenario.name));
        String create =
                "echo '{ apiVersion: agents.re-cinq.com/v1beta1, kind: Agent, metadata: { generateName: a- }, spec: { stationRef: %s } }' | sed '1i---' | kubectl create -f -"
                        .formatted(scenario.name);
        compare("run", "run " + scenario.name, create);
        compare("retry", "retry " + small.name(), create);
        compare("continue", "continue " + small.name() + " More.", create);
        compare("redeliver", "redeliver " + small.name(), create);
        scenario.createAgent("cancelled");
        compare(
                "cancel",
                "cancel " + scenario.name + "-cancelled",
                "kubectl patch agent %s-cancelled --type merge --patch 'spec: { cancel: true }'"
                        .formatted(scenario.name));
    }

    @Test
    void listingRuns() {
        UnschedulableStation station = new UnschedulableStation("{}");
        String flag = " --namespace " + UnschedulableStation.UNWATCHED;
        int stored = 0;
        for (int size : List.of(10, 1_000, 10_000)) {
            station.storeFinishedAgents(UnschedulableStation.UNWATCHED, size - stored);
            stored = size;
            compare("list of %,d runs".formatted(size), "list" + flag, "kubectl get agents" + flag);
        }
    }

    @Test
    void campaigns(@TempDir Path folder) {
        try (GitHubStandIn github = new GitHubStandIn(folder, Cluster.ADDRESS)) {
            for (int size : List.of(10, 500, 5_000)) {
                String owner = "owner-" + size;
                Scenario scenario = CampaignBench.createRecipe(github, owner, size);
                CampaignFixture campaign =
                        CampaignFixture.create(scenario, "{ repos: { owner: %s }, suspend: true }".formatted(owner));
                campaign.awaitStatus(
                        Duration.ofMinutes(5), status -> status.counts().pending() == size);
                String slices = "kubectl get agentcampaignslices --output json --selector " + Labels.CAMPAIGN + "="
                        + scenario.name;
                compare("campaign plan of %,d repositories".formatted(size), "campaign plan " + scenario.name, slices);
                compare(
                        "campaign status of %,d repositories".formatted(size),
                        "campaign status " + scenario.name,
                        slices);
                campaign.delete();
            }
        }
    }
}
