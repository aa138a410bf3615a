package dev.postern.e2e.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.postern.common.text.Json;
import dev.postern.crds.spawner.AgentSpawner;
import dev.postern.crds.spawner.Claim;
import dev.postern.crds.spawner.ClaimBuilder;
import dev.postern.e2e.fixtures.Cluster;
import dev.postern.e2e.fixtures.GiteaRepo;
import dev.postern.e2e.fixtures.Scenario;
import dev.postern.e2e.fixtures.SpawnerFixture;
import dev.postern.kit.Server;
import dev.postern.kit.github.GitHubFeedback;
import dev.postern.kit.github.GitHubStandIn;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;

/** Measures how soon a command starts its run, and what an idle poll asks of the forge. It prints its figures. */
@Isolated
class ConversationBench {
    private static final int WARM_UP_ROUNDS = 10;
    private static final int ROUNDS = 11;
    private static final int WATCHED = 200;
    private static final String SIGNATURE = "X-Hub-Signature-256";

    /** The first request of each poll. */
    private static final String POLL_START = "/issues/comments";

    @AutoClose("delete")
    private SpawnerFixture spawner;

    private record Call(Server.Request request, long nanos) {}

    /** A proxy records the requests of the poll that finds the command, and how long Gitea takes to answer each. Another records when Gitea sends its delivery. */
    @Test
    void fromACommentToItsJob() {
        List<Call> calls = new CopyOnWriteArrayList<>();
        List<Long> deliveries = new CopyOnWriteArrayList<>();
        String standby = Cluster.webhooksOfStandby();
        try (Server proxy = new Server(Cluster.ADDRESS, 0, request -> {
                    long start = System.nanoTime();
                    Server.Response response = GiteaRepo.forward(request);
                    calls.add(new Call(request, System.nanoTime() - start));
                    return response;
                });
                HttpClient http = HttpClient.newBuilder()
                        .version(HttpClient.Version.HTTP_1_1)
                        .build();
                Server relay = new Server(Cluster.ADDRESS, 0, request -> {
                    deliveries.add(System.nanoTime());
                    return Server.Response.json(
                            http.sendAsync(
                                            HttpRequest.newBuilder(URI.create(standby + request.uri()))
                                                    .header(SIGNATURE, request.header(SIGNATURE))
                                                    .POST(HttpRequest.BodyPublishers.ofString(request.text()))
                                                    .build(),
                                            HttpResponse.BodyHandlers.discarding())
                                    .join()
                                    .statusCode(),
                            Map.of());
                });
                WatchTimer<Job> jobs = new WatchTimer<>(Job.class, Cluster.NAMESPACE, _ -> true)) {
            Scenario scenario = Scenario.withScriptAgent("true")
                    .withForgeApi(proxy.url() + "/api/v1")
                    .patchPod("{ nodeSelector: { absent: node } }");
            spawner = SpawnerFixture.withWebhook(scenario, relay.url());
            List<Long> toJob = new ArrayList<>();
            List<Long> fromDelivery = new ArrayList<>();
            List<Long> ofPoll = new ArrayList<>();
            for (int round = 0; round < WARM_UP_ROUNDS + ROUNDS; round++) {
                int issue = spawner.openIssue(GiteaRepo.USER, "text");
                LockSupport.parkNanos(Duration.ofSeconds(4).toNanos());
                calls.clear();
                deliveries.clear();
                scenario.repo.repoApi("POST", "/issues/" + issue + "/comments", Map.of("body", "/postern go"));
                long start = System.nanoTime();
                await().pollDelay(Duration.ofSeconds(2)).until(spawner::claims, claims -> !claims.isEmpty());
                toJob.add(jobs.await("agent-job-" + spawner.claims().getFirst().agent()) - start);
                fromDelivery.add(start + toJob.getLast() - deliveries.getFirst());
                ofPoll.add(firstPoll(calls).stream().mapToLong(Call::nanos).sum());
                scenario.repo.repoApi("PATCH", "/issues/" + issue, Map.of("state", "closed"));
                await().atMost(Duration.ofMinutes(1)).until(spawner::claims, List::isEmpty);
            }
            List<Long> baseline = ofPoll.subList(WARM_UP_ROUNDS, ofPoll.size());
            Timings.report(
                    "Comment to Job, against that poll's requests",
                    toJob.subList(WARM_UP_ROUNDS, toJob.size()),
                    baseline);
            Timings.report(
                    "Gitea's delivery to Job, against that poll's requests",
                    fromDelivery.subList(WARM_UP_ROUNDS, fromDelivery.size()),
                    baseline);
        }
    }

    private static List<Call> firstPoll(List<Call> calls) {
        return Stream.concat(
                        calls.stream().limit(1), calls.stream().skip(1).takeWhile(call -> !startsPoll(call.request())))
                .toList();
    }

    private static boolean startsPoll(Server.Request request) {
        return request.uri().getPath().endsWith(POLL_START)
                && request.query().get("page").equals("1");
    }

    @Test
    void anIdlePollWithManyWatchedPullRequests(@TempDir Path folder) {
        try (GitHubStandIn github = new GitHubStandIn(folder, Cluster.ADDRESS)) {
            github.createRepository("acme/app");
            spawner = SpawnerFixture.forIssues(
                    Scenario.withoutRepo()
                            .withScript("true")
                            .patchRepo("{ url: '%s', token_secret: %s }"
                                    .formatted(github.cloneUrl("acme/app"), Cluster.addSecretKey(GitHubStandIn.TOKEN)))
                            .withForgeApi(github.apiUrl()),
                    "{ pollSeconds: 1, commands: true, followUp: { checks: true, reviews: true, comments: true, conflicts: true } }");
            spawner.awaitReason("Active");
            List<Claim> claims = IntStream.rangeClosed(1, WATCHED)
                    .mapToObj(number -> ClaimBuilder.builder()
                            .number(github.issues().open("text").number())
                            .pullRequest(GitHubFeedback.PULL + number)
                            .step(Claim.Step.WATCHING)
                            .firstAgent("run-" + number)
                            .workingLabel("agent-working")
                            .labelledAt(Instant.now().toString())
                            .build())
                    .toList();
            Cluster.CLIENT
                    .resources(AgentSpawner.class)
                    .withName(spawner.scenario().name)
                    .subresource("status")
                    .patch(
                            PatchContext.of(PatchType.JSON_MERGE),
                            Json.write(Map.of("status", Map.of("issues", claims))));
            LockSupport.parkNanos(Duration.ofSeconds(100).toNanos());

            List<Integer> statuses = new CopyOnWriteArrayList<>();
            AtomicInteger polls = new AtomicInteger();
            github.intercept((request, next) -> {
                Server.Response response = next.handle(request);
                polls.addAndGet(startsPoll(request) ? 1 : 0);
                statuses.add(response.status());
                return response;
            });
            await().atMost(Duration.ofMinutes(2)).until(() -> polls.get() >= 30);

            assertThat(spawner.claims()).hasSize(WATCHED);
            System.out.printf(
                    "BENCH An idle poll with %d watched pull requests: %.1f requests, of which %d in %d polls used quota%n",
                    WATCHED,
                    (double) statuses.size() / polls.get(),
                    statuses.stream().filter(status -> status != 304).count(),
                    polls.get());
        }
    }
}
