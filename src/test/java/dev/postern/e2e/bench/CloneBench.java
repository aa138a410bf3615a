package dev.postern.e2e.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.postern.e2e.fixtures.AgentRun;
import dev.postern.e2e.fixtures.Cluster;
import dev.postern.e2e.fixtures.GiteaRepo;
import dev.postern.e2e.fixtures.Scenario;
import dev.postern.kit.Yaml;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

/** Times init on a large repository against a plain {@code git clone}, each in a container of the agent image. */
@Isolated
class CloneBench {
    private static final int COMMITS = 50_000;
    private static final int FILES = 100_000;
    private static final int ROUNDS = 7;

    @Test
    void initAgainstAPlainClone() {
        GiteaRepo repo = GiteaRepo.create("large");
        // The first commit adds all files, and each later one changes three of them.
        repo.inFreshClone("""
                awk -v commits=%d -v files=%d 'function file(n, version,  text, line) {
                      text = ""; for (line = 0; line < 20; line++) text = text "value" line " = " (line == version %% 20 ? version : n * 7919 * (line + 1) %% 1000003) "\\n"
                      print "M 644 inline m" n %% 50 "/d" n %% 2000 "/f" n ".txt\\ndata " length(text) "\\n" text }
                    BEGIN { for (commit = 1; commit <= commits; commit++) {
                      print "commit refs/heads/main\\ncommitter A <a@example.com> " 1600000000 + commit " +0000\\ndata 1\\nx"
                      if (commit == 1) { print "from refs/heads/main^0"; for (n = 0; n < files; n++) file(n, 0) }
                      else for (i = 0; i < 3; i++) file(int(rand() * files), commit) } }' | git fast-import --quiet
                git repack -adfq; git push -q""".formatted(COMMITS, FILES));
        List<Long> inits = new ArrayList<>();
        List<Long> initsWithChecks = new ArrayList<>();
        List<Long> clones = new ArrayList<>();
        List<Runnable> turns = Arrays.asList(
                () -> inits.add(timeInit(Scenario.forRepo(repo))),
                () -> initsWithChecks.add(timeInit(Scenario.forRepo(repo).withCheck("true"))),
                () -> clones.add(timePlainClone(repo)));
        for (int round = 0; round < ROUNDS; round++) {
            turns.forEach(Runnable::run);
            // A measurement is affected by the one before it.
            Collections.reverse(turns);
        }
        System.out.printf("BENCH in nanoseconds: %s, %s and %s%n", inits, initsWithChecks, clones);
        Timings.report("init of a large repository", inits, clones);
        Timings.report("the same for a recipe with checks", initsWithChecks, clones);
    }

    /** The Station's own init container shows that init has succeeded, and keeps the agent from starting. */
    private static long timeInit(Scenario scenario) {
        AgentRun run = scenario.patchPod("{ initContainers: [{ name: wait, image: '%s', command: [sleep, '600'] }] }"
                        .formatted(Cluster.AGENT_IMAGE))
                .start();
        long nanos = lifetimeOf("postern-init.jar");
        assertThat(Cluster.sh("kubectl logs job/%s --container init --tail 1"
                        .formatted(run.status().jobName())))
                .contains("succeeded");
        remove("agent " + run.name(), run.pods().getFirst().getMetadata().getName());
        return nanos;
    }

    private static long timePlainClone(GiteaRepo repo) {
        Cluster.CLIENT
                .pods()
                .resource(Cluster.CLIENT
                        .getKubernetesSerialization()
                        .convertValue(
                                Yaml.parse("""
                metadata: { name: plain-clone }
                spec:
                  restartPolicy: Never
                  securityContext: { runAsNonRoot: true, runAsUser: 1000, seccompProfile: { type: RuntimeDefault } }
                  volumes: [{ name: work, emptyDir: {} }]
                  containers:
                    - name: clone
                      image: '%s'
                      command: [git, clone, --quiet, '%s', /work/plain-clone]
                      volumeMounts: [{ name: work, mountPath: /work }]
                      resources: { requests: { cpu: 100m }, limits: { memory: 768Mi } }
                      securityContext: { allowPrivilegeEscalation: false, capabilities: { drop: [ALL] } }
                """.formatted(
                                                Cluster.AGENT_IMAGE,
                                                repo.cloneUrl().replace("://", "://x:" + GiteaRepo.TOKEN + "@"))),
                                Pod.class))
                .create();
        long nanos = lifetimeOf("/work/plain-clone");
        Cluster.sh("kubectl wait pod plain-clone --for jsonpath={.status.phase}=Succeeded");
        remove("pod plain-clone", "plain-clone");
        return nanos;
    }

    /** The kubelet reports a container's times only to the second, so this watches the process from the node. */
    private static long lifetimeOf(String lastArgument) {
        ProcessHandle process = await().atMost(Duration.ofMinutes(1))
                .pollInterval(Duration.ofMillis(20))
                .until(
                        () -> ProcessHandle.allProcesses()
                                .filter(found ->
                                        found.info().commandLine().orElse("").endsWith(lastArgument))
                                .findAny(),
                        Optional::isPresent)
                .orElseThrow();
        return Timings.nanos(() -> await().atMost(Duration.ofMinutes(5))
                .pollInterval(Duration.ofMillis(20))
                .until(() -> !process.isAlive()));
    }

    /** Removing so many files would slow the next measurement down. */
    private static void remove(String object, String pod) {
        Cluster.sh(
                "kubectl delete pod %s --grace-period 1 --wait=false; kubectl delete %s --ignore-not-found; kubectl wait --for delete pod/%s --timeout 2m; sleep 5; sync"
                        .formatted(pod, object, pod));
    }
}
