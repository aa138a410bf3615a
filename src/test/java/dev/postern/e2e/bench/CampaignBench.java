package dev.postern.e2e.bench;

import static org.awaitility.Awaitility.await;

import dev.postern.common.text.Json;
import dev.postern.crds.Labels;
import dev.postern.crds.Reason;
import dev.postern.crds.agent.Agent;
import dev.postern.e2e.fixtures.CampaignFixture;
import dev.postern.e2e.fixtures.Cluster;
import dev.postern.e2e.fixtures.Scenario;
import dev.postern.e2e.fixtures.SpawnerFixture;
import dev.postern.kit.github.GitHubRateLimits;
import dev.postern.kit.github.GitHubRateLimits.Limit;
import dev.postern.kit.github.GitHubStandIn;
import dev.postern.planner.metadata.Timestamps;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.fabric8.kubernetes.client.informers.ResourceEventHandler;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.api.parallel.Isolated;

/** Campaigns and spawners over many repositories of the GitHub stand-in. It prints its figures. */
@Isolated
@Execution(ExecutionMode.SAME_THREAD)
class CampaignBench {

    private static final Duration IDLE_TIME = Duration.ofMinutes(6);

    @AutoClose
    private GitHubStandIn github;

    private record Cost(double millis, double cpuMillis, double writes) {}

    @BeforeAll
    static void turnOffTheRateLimits() {
        Cluster.installChart("--set githubRateLimits.enabled=false");
    }

    @BeforeEach
    void startForge(@TempDir Path folder) {
        github = new GitHubStandIn(folder, Cluster.ADDRESS);
    }

    /** Its pods fit no node. */
    static Scenario createRecipe(GitHubStandIn github, String owner, int repos) {
        IntStream.range(0, repos).forEach(number -> github.repositories().add(owner + "/app-" + number));
        Scenario scenario = Scenario.withoutRepo()
                .withScript("true")
                .patchPod("{ nodeSelector: { absent: node } }")
                .patchRepo("{ url: '%s', allow: ['%s/*'], token_secret: %s }"
                        .formatted(github.cloneUrl(owner + "/app-0"), owner, Cluster.addSecretKey(GitHubStandIn.TOKEN)))
                .withForgeApi(github.apiUrl());
        scenario.createRecipeAndStation();
        return scenario;
    }

    @Test
    void theCostOfEachRepositoryInASmallAndInALargeCampaign() {
        run("warm-up", 500);
        List<Cost> small = List.of(run("small-1", 100), run("small-2", 100));
        Cost large = run("large", 1000);
        List<Cost> all = Stream.concat(small.stream(), Stream.of(run("small-3", 100), run("small-4", 100)))
                .toList();

        Map.<String, ToDoubleFunction<Cost>>of(
                        "ms in all",
                        Cost::millis,
                        "ms of the operator's CPU",
                        Cost::cpuMillis,
                        "API writes",
                        Cost::writes)
                .forEach((what, figure) -> {
                    double baseline = all.stream().mapToDouble(figure).average().orElseThrow();
                    System.out.printf(
                            "BENCH campaign, %s for each repository: %.1f at 1,000 against %.1f at 100, %.2fx%n",
                            what, figure.applyAsDouble(large), baseline, figure.applyAsDouble(large) / baseline);
                });
    }

    /** Each run is declared to have opened its pull request as soon as its pod waits for a node. */
    private Cost run(String owner, int repos) {
        Scenario scenario = createRecipe(github, owner, repos);
        try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();
                SharedIndexInformer<Agent> agents = Cluster.CLIENT
                        .resources(Agent.class)
                        .withLabel(Labels.CAMPAIGN, scenario.name)
                        .inform()) {
            Set<String> ended = ConcurrentHashMap.newKeySet();
            agents.addEventHandler(new ResourceEventHandler<>() {
                @Override
                public void onAdd(Agent agent) {
                    onUpdate(agent, agent);
                }

                @Override
                public void onUpdate(Agent before, Agent agent) {
                    if (agent.hasReason(Reason.POD_NOT_SCHEDULED)
                            && ended.add(agent.getMetadata().getName())) {
                        threads.execute(() -> declareOpened(agent));
                    }
                }

                @Override
                public void onDelete(Agent agent, boolean finalStateUnknown) {}
            });
            long writes = OperatorBench.writes();
            Duration cpu = cpuOfOperator();
            long start = System.nanoTime();
            CampaignFixture campaign = CampaignFixture.create(
                    scenario, "{ repos: { owner: %s }, maxConcurrentRuns: 10 }".formatted(owner));
            campaign.awaitStatus(
                    Duration.ofMinutes(20), status -> status.counts().open() == repos);
            Cost cost = new Cost(
                    (System.nanoTime() - start) / 1e6 / repos,
                    cpuOfOperator().minus(cpu).toNanos() / 1e6 / repos,
                    (double) (OperatorBench.writes() - writes) / repos);
            campaign.delete();
            await().atMost(Duration.ofMinutes(10))
                    .pollInterval(Duration.ofSeconds(2))
                    .until(() -> Cluster.CLIENT
                            .secrets()
                            .withLabel(Labels.COMPONENT)
                            .list()
                            .getItems()
                            .isEmpty());
            return cost;
        }
    }

    private void declareOpened(Agent agent) {
        String repo = agent.getSpec().repo();
        Map<String, String> status = Map.of(
                "phase",
                "Succeeded",
                "completedAt",
                Timestamps.format(Instant.now()),
                "prUrl",
                github.pulls().add(repo, repo, "head", "main").url());
        Cluster.CLIENT
                .resource(agent)
                .subresource("status")
                .patch(PatchContext.of(PatchType.JSON_MERGE), Json.write(Map.of("status", status)));
    }

    private static Duration cpuOfOperator() {
        return PeakMemorySampler.processes("postern-operator.jar")
                .map(process -> process.info().totalCpuDuration().orElseThrow())
                .reduce(Duration.ZERO, Duration::plus);
    }

    @Test
    void theQuotaThatAnIdleSpawnerUses() {
        github.issues().createLabel(SpawnerFixture.READY_LABEL);
        GitHubRateLimits limits = new GitHubRateLimits(Clock.systemUTC());
        github.intercept(limits);
        SpawnerFixture spawner = SpawnerFixture.create(
                createRecipe(github, "idle", 500), "{ repos: { owner: idle }, issues: { commands: true } }");
        spawner.awaitReason("Active");
        int requests = limits.peak(Limit.REQUESTS);
        int points = limits.peak(Limit.GRAPHQL_POINTS);

        Cluster.sh("sleep " + IDLE_TIME.toSeconds());

        long perHour = Duration.ofHours(1).dividedBy(IDLE_TIME);
        System.out.printf(
                "BENCH idle spawner over 500 repositories, in an hour: %d REST requests and %d GraphQL points, of 5,000 each%n",
                requests + (limits.peak(Limit.REQUESTS) - requests) * perHour,
                points + (limits.peak(Limit.GRAPHQL_POINTS) - points) * perHour);
        spawner.delete();
    }
}
