package dev.postern.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.postern.crds.agent.Agent;
import dev.postern.crds.agent.AgentSpec;
import dev.postern.crds.agent.AgentStatus;
import dev.postern.kit.Yaml;
import io.fabric8.kubernetes.api.model.EventBuilder;
import io.fabric8.kubernetes.api.model.ListOptionsBuilder;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.api.parallel.Isolated;

/** The operator against a plain client. It prints its figures, and leaves the cluster too full for anything else. */
@Isolated
@Execution(ExecutionMode.SAME_THREAD)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class OperatorBench {
    private static final String UNWATCHED = "default";
    private static final String OPERATOR = "postern-operator.jar";
    private static final int CLIENTS = 16;
    private static final KubernetesClient CLIENT = Cluster.CLIENT;
    private static final AtomicInteger NAMES = new AtomicInteger();

    private static Scenario unscheduled;
    private static Run sample;

    @BeforeAll
    static void createAStationWithNoNode() {
        unscheduled = Scenario.withoutRepo().script("true").pod("{ nodeSelector: { absent: node } }");
        sample = unscheduled.start();
        sample.awaitReason("PodNotScheduled");
    }

    @Test
    @Order(1)
    void idleAndHandOver() {
        try (PeakMemory memory = new PeakMemory(OPERATOR, "VmRSS")) {
            Cluster.sh("sleep 5");
            long before = writes();
            Cluster.sh("sleep 40");
            System.out.printf(
                    "BENCH idle: %.0f MiB resident, %d writes but leases in 40 s%n",
                    memory.getAndResetMib(), writes() - before);
        }
        try (Sightings<Job> jobs = new Sightings<>(Job.class, Cluster.NAMESPACE, _ -> true)) {
            Pod leader = Cluster.leader();
            long start = System.nanoTime();
            CLIENT.resource(leader).delete();
            await().pollInterval(Duration.ofMillis(50))
                    .atMost(Duration.ofMinutes(1))
                    .until(() -> !leader.getMetadata()
                            .getName()
                            .equals(CLIENT.leases()
                                    .withName("postern")
                                    .get()
                                    .getSpec()
                                    .getHolderIdentity()));
            System.out.printf(
                    "BENCH hand-over: %.1f s from deleting the leader to its successor's first Job%n",
                    (jobs.await(jobOf(createAgent(Cluster.NAMESPACE))) - start) / 1e9);
        }
    }

    @Test
    @Order(2)
    void aWholeRun() {
        GiteaRepo repo = GiteaRepo.create("long");
        repo.inFreshClone("""
                seq 3000 | awk '{ print "commit refs/heads/main\\ncommitter A <a@example.com> " 1600000000 + $1 " +0000\\ndata 1\\nx"
                    if ($1 == 1) print "from refs/heads/main^0"
                    print "M 644 inline d" $1 % 20 "/f" $1 % 1000 "\\ndata " length($1) "\\n" $1 }' | git fast-import --quiet
                git push -q""");
        Scenario scenario = Scenario.on(repo).script(Scenario.COMMIT);
        scenario.createRecipeAndStation();
        Agent patched = createAgent(UNWATCHED);
        List<Long> whole = new ArrayList<>();
        List<Long> byHand = new ArrayList<>();
        List<Long> reporting = new ArrayList<>();
        List<Long> patches = new ArrayList<>();
        try (Sightings<Agent> urls = new Sightings<>(
                        Agent.class,
                        Cluster.NAMESPACE,
                        agent -> agent.getStatus().prUrl() != null);
                Sightings<Pod> couriers = new Sightings<>(
                        Pod.class,
                        Cluster.NAMESPACE,
                        pod -> pod.getStatus().getContainerStatuses().stream()
                                .anyMatch(container -> container.getName().equals("courier")
                                        && container.getState().getTerminated() != null));
                Sightings<Job> completions = new Sightings<>(
                        Job.class, UNWATCHED, job -> job.getStatus().getCompletionTime() != null)) {
            for (int round = 0; round < 15; round++) {
                long start = System.nanoTime();
                Run run = scenario.createAgent("r" + round);
                whole.add(urls.await(run.name()) - start);
                reporting.add(
                        urls.await(run.name()) - couriers.await(run.status().podName()));
                Cluster.sh("sleep 2");
                patches.add(time(() -> CLIENT.resource(patched)
                        .subresource("status")
                        .patch(
                                PatchContext.of(PatchType.JSON_MERGE),
                                "{\"status\":{\"prUrl\":\"" + run.name() + "\"}}")));
                Job job = handWritten(repo, "by-hand-" + round);
                start = System.nanoTime();
                CLIENT.resource(job).create();
                byHand.add(completions.await(job.getMetadata().getName()) - start);
            }
        }
        assertThat(repo.pulls()).hasSize(30);
        report("Agent created to prUrl", whole, byHand);
        report("courier's end to prUrl", reporting, patches);
    }

    private static Job handWritten(GiteaRepo repo, String name) {
        Function<String, String> container = script ->
                "image: '%s', command: [sh, -ec, %s], workingDir: /w, volumeMounts: [{ name: w, mountPath: /w }]"
                        .formatted(Cluster.stationImage("maven"), Yaml.quote(script));
        return CLIENT.getKubernetesSerialization()
                .convertValue(
                        Yaml.parse("""
                metadata: { name: %s, namespace: %s }
                spec:
                  template:
                    spec:
                      restartPolicy: Never
                      volumes: [{ name: w, emptyDir: {} }]
                      initContainers: [{ name: clone, %s }, { name: commit, %s }]
                      containers: [{ name: push, %s }]
                """.formatted(
                                name,
                                UNWATCHED,
                                container.apply("git clone -q -c user.name=A -c user.email=a@example.com "
                                        + repo.cloneUrl().replace("://", "://x:" + GiteaRepo.TOKEN + "@") + " ."),
                                container.apply(Scenario.COMMIT),
                                container.apply(
                                        "git push -q origin HEAD:%1$s; curl -fs -H 'Authorization: token %2$s' --json '{\"head\":\"%1$s\",\"base\":\"main\",\"title\":\"x\"}' %3$s/api/v1/repos/%4$s/pulls"
                                                .formatted(name, GiteaRepo.TOKEN, GiteaRepo.URL, repo.fullName())))),
                        Job.class);
    }

    @Test
    @Order(3)
    void launchingWithNoneAndWithTenThousandStored() {
        double withNone = launching("Agent created to Job");
        String ending = Yaml.quote(Map.of(
                "status",
                Map.of("phase", "Succeeded", "completedAt", Instant.now().toString(), "output", "x".repeat(16 << 10))));
        try (PeakMemory memory = new PeakMemory(OPERATOR, "VmHWM")) {
            Cluster.withOperatorDown(() -> {
                atOnce(
                        10_000,
                        () -> CLIENT.resource(createAgent(Cluster.NAMESPACE))
                                .subresource("status")
                                .patch(PatchContext.of(PatchType.JSON_MERGE), ending));
                memory.getAndResetMib();
            });
            System.out.printf(
                    "BENCH 10,000 stored: %.2fx the launch with none%n",
                    launching("the same with 10,000 stored") / withNone);
            System.out.printf(
                    "BENCH 10,000 stored: %.0f MiB resident at the most, from the start on%n", memory.getAndResetMib());
        }
    }

    /** Returns the ratio. The first hundred rounds warm both sides up. */
    private static double launching(String what) {
        List<Long> ours = new ArrayList<>();
        List<Long> bare = new ArrayList<>();
        Job model = sample.job();
        try (Sightings<Job> jobs = new Sightings<>(Job.class, Cluster.NAMESPACE, _ -> true)) {
            for (int round = 0; round < 140; round++) {
                long start = System.nanoTime();
                ours.add(jobs.await(jobOf(createAgent(Cluster.NAMESPACE))) - start);
                java.util.concurrent.locks.LockSupport.parkNanos(200_000_000);
                Job job = copy(model, "bare-" + NAMES.incrementAndGet());
                bare.add(time(() -> CLIENT.resource(job).create()));
                java.util.concurrent.locks.LockSupport.parkNanos(200_000_000);
            }
        }
        return report(what, ours.subList(100, 140), bare.subList(100, 140));
    }

    @Test
    @Order(4)
    void aThousandAtOnce() {
        Job job = sample.job();
        Map<String, String> plan = sample.secrets().getFirst().getData();
        AgentStatus status = sample.status();
        long pods = countPods();
        long plain = time(() -> atOnce(1000, () -> {
            Agent agent = createAgent(UNWATCHED);
            ObjectMeta metadata = new ObjectMetaBuilder()
                    .withName(agent.getMetadata().getName())
                    .withNamespace(UNWATCHED)
                    .build();
            CLIENT.resource(new SecretBuilder()
                            .withMetadata(metadata)
                            .withData(plan)
                            .build())
                    .create();
            CLIENT.resource(copy(job, metadata.getName())).create();
            agent.setStatus(status);
            CLIENT.resource(agent).updateStatus();
            CLIENT.resource(new EventBuilder()
                            .withMetadata(metadata)
                            .withReason("JobCreated")
                            .withNewInvolvedObject()
                            .withNamespace(UNWATCHED)
                            .endInvolvedObject()
                            .build())
                    .create();
        }));
        await().atMost(Duration.ofMinutes(5))
                .pollInterval(Duration.ofSeconds(10))
                .until(() -> countPods() >= pods + 1000);
        try (Sightings<Job> jobs = new Sightings<>(Job.class, Cluster.NAMESPACE, _ -> true)) {
            Queue<String> names = new ConcurrentLinkedQueue<>();
            long ours = time(() -> {
                atOnce(1000, () -> names.add(jobOf(createAgent(Cluster.NAMESPACE))));
                names.forEach(jobs::await);
            });
            report("1,000 Agents until all Jobs exist", List.of(ours), List.of(plain));
        }
    }

    private static long countPods() {
        return 1
                + CLIENT.pods()
                        .inAnyNamespace()
                        .list(new ListOptionsBuilder().withLimit(1L).build())
                        .getMetadata()
                        .getRemainingItemCount();
    }

    private static Job copy(Job model, String name) {
        return model.edit()
                .withNewMetadata()
                .withName(name)
                .withNamespace(UNWATCHED)
                .endMetadata()
                .editSpec()
                .withSelector(null)
                .editTemplate()
                .withNewMetadata()
                .endMetadata()
                .endTemplate()
                .endSpec()
                .withStatus(null)
                .build();
    }

    private static Agent createAgent(String namespace) {
        Agent agent = new Agent();
        agent.setMetadata(new ObjectMetaBuilder()
                .withName("bench-" + NAMES.incrementAndGet())
                .withNamespace(namespace)
                .build());
        agent.setSpec(AgentSpec.of(unscheduled.name));
        return CLIENT.resource(agent).create();
    }

    private static String jobOf(Agent agent) {
        return "agent-job-" + agent.getMetadata().getName();
    }

    private static void atOnce(int count, Runnable task) {
        try (ExecutorService clients = Executors.newFixedThreadPool(CLIENTS)) {
            Stream.generate(() -> CompletableFuture.runAsync(task, clients))
                    .limit(count)
                    .toList()
                    .forEach(CompletableFuture::join);
        }
    }

    /** By the API server's own count, of every kind that the operator may write. */
    private static long writes() {
        return Cluster.sh("kubectl get --raw /metrics")
                .lines()
                .filter(
                        line -> line.matches(
                                "apiserver_request_total.*resource=\"(agent\\w*|stations|jobs|pods|secrets|events)\".*verb=\"(POST|PUT|PATCH|APPLY|DELETE)\".*"))
                .mapToLong(line -> Long.parseLong(line.substring(line.lastIndexOf(' ') + 1)))
                .sum();
    }

    private static long time(Runnable task) {
        long start = System.nanoTime();
        task.run();
        return System.nanoTime() - start;
    }

    private static double report(String what, List<Long> ours, List<Long> baseline) {
        double own = DeliveryBench.median(ours) / 1e6;
        double other = DeliveryBench.median(baseline) / 1e6;
        System.out.printf("BENCH %s: %.1f ms against %.1f ms, %.2fx%n", what, own, other, own / other);
        return own / other;
    }
}
