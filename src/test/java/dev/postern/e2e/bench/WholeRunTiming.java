package dev.postern.e2e.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.crds.agent.Agent;
import dev.postern.e2e.fixtures.AgentRun;
import dev.postern.e2e.fixtures.Cluster;
import dev.postern.e2e.fixtures.GiteaRepo;
import dev.postern.e2e.fixtures.Scenario;
import dev.postern.kit.Yaml;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Times whole runs that deliver, against a hand-written Job that clones, commits, pushes and opens a pull request. */
final class WholeRunTiming {
    private WholeRunTiming() {}

    static void measure(UnschedulableStation station) {
        GiteaRepo repo = GiteaRepo.create("long");
        repo.inFreshClone("""
                seq 3000 | awk '{ print "commit refs/heads/main\\ncommitter A <a@example.com> " 1600000000 + $1 " +0000\\ndata 1\\nx"
                    if ($1 == 1) print "from refs/heads/main^0"
                    print "M 644 inline d" $1 % 20 "/f" $1 % 1000 "\\ndata " length($1) "\\n" $1 }' | git fast-import --quiet
                git push -q""");
        Scenario scenario = Scenario.forRepo(repo).withScript(Scenario.COMMIT);
        scenario.createRecipeAndStation();
        Agent patched = station.createAgent(UnschedulableStation.UNWATCHED);
        List<Long> whole = new ArrayList<>();
        List<Long> byHand = new ArrayList<>();
        List<Long> reporting = new ArrayList<>();
        List<Long> patches = new ArrayList<>();
        try (WatchTimer<Agent> urls = new WatchTimer<>(
                        Agent.class,
                        Cluster.NAMESPACE,
                        agent -> agent.getStatus().prUrl() != null);
                WatchTimer<Pod> couriers = new WatchTimer<>(
                        Pod.class,
                        Cluster.NAMESPACE,
                        pod -> pod.getStatus().getContainerStatuses().stream()
                                .anyMatch(container -> container.getName().equals("courier")
                                        && container.getState().getTerminated() != null));
                WatchTimer<Job> completions = new WatchTimer<>(
                        Job.class,
                        UnschedulableStation.UNWATCHED,
                        job -> job.getStatus().getCompletionTime() != null)) {
            for (int round = 0; round < 15; round++) {
                long start = System.nanoTime();
                AgentRun run = scenario.createAgent("r" + round);
                whole.add(urls.await(run.name()) - start);
                reporting.add(
                        urls.await(run.name()) - couriers.await(run.status().podName()));
                Cluster.sh("sleep 2");
                patches.add(Timings.nanos(() -> Cluster.CLIENT
                        .resource(patched)
                        .subresource("status")
                        .patch(
                                PatchContext.of(PatchType.JSON_MERGE),
                                "{\"status\":{\"prUrl\":\"" + run.name() + "\"}}")));
                Job job = handWritten(repo, "by-hand-" + round);
                start = System.nanoTime();
                Cluster.CLIENT.resource(job).create();
                byHand.add(completions.await(job.getMetadata().getName()) - start);
            }
        }
        assertThat(repo.pulls()).hasSize(30);
        Timings.report("Agent created to prUrl", whole, byHand);
        Timings.report("courier's end to prUrl", reporting, patches);
    }

    private static Job handWritten(GiteaRepo repo, String name) {
        Function<String, String> container = script ->
                "image: '%s', command: [sh, -ec, %s], workingDir: /w, volumeMounts: [{ name: w, mountPath: /w }]"
                        .formatted(Cluster.stationImage("maven"), Yaml.quote(script));
        return Cluster.CLIENT
                .getKubernetesSerialization()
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
                                UnschedulableStation.UNWATCHED,
                                container.apply("git clone -q -c user.name=A -c user.email=a@example.com "
                                        + repo.cloneUrl().replace("://", "://x:" + GiteaRepo.TOKEN + "@") + " ."),
                                container.apply(Scenario.COMMIT),
                                container.apply(
                                        "git push -q origin HEAD:%1$s; curl -fs -H 'Authorization: token %2$s' --json '{\"head\":\"%1$s\",\"base\":\"main\",\"title\":\"x\"}' %3$s/api/v1/repos/%4$s/pulls"
                                                .formatted(name, GiteaRepo.TOKEN, GiteaRepo.URL, repo.fullName())))),
                        Job.class);
    }
}
