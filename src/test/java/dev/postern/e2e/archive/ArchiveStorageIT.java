package dev.postern.e2e.archive;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.postern.archive.TestPostgresql;
import dev.postern.crds.agent.AgentStatus;
import dev.postern.e2e.fixtures.AgentRun;
import dev.postern.e2e.fixtures.Cluster;
import dev.postern.e2e.fixtures.Exclusive;
import dev.postern.e2e.fixtures.Scenario;
import dev.postern.protocol.archive.RunRecord;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/**
 * Moves the archive to a small disk that fails, then to PostgreSQL, and then back, with the commands of the manual. {@code make archive-faults}
 * runs it with 100 Agents.
 */
@Exclusive
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ArchiveStorageIT {
    private static final int RUNS = Integer.parseInt(System.getenv().getOrDefault("ARCHIVE_FAULT_RUNS", "4"));
    private static final String IN_ARCHIVE = "kubectl exec --stdin deployment/postern-archive -- ";

    private static Scenario scenario;

    @AfterAll
    static void returnToTheChartsVolume() {
        Cluster.installChart("");
    }

    @Test
    @Order(1)
    void whileTheArchiveIsKilledAndItsDiskIsFullEachRunEndsAsItWouldHaveAndGetsOneRecord() {
        moveToASmallDisk();
        scenario = Scenario.withScriptAgent(
                        "echo log of $AGENT_NAME; echo $AGENT_NAME > a.txt; git add -A; git commit -qm Add; case $AGENT_NAME in *[05]) exit 3; esac")
                .patchStation("maxConcurrentRuns: 4");
        scenario.createRecipeAndStation();
        Random random = new Random(1);
        boolean isFull = toggleFullDisk(false);
        List<AgentRun> runs = IntStream.range(0, RUNS)
                .mapToObj(number -> scenario.createAgent("%03d".formatted(number)))
                .toList();
        await().atMost(Duration.ofMinutes(3))
                .until(
                        () -> Cluster.sh("kubectl agent doctor %s || true".formatted(scenario.name)),
                        report -> report.contains("refused the last write"));

        int kills = 0;
        do {
            Cluster.sh("sleep " + random.nextInt(6000) / 1000.0);
            Cluster.kill(Cluster.awaitArchive());
            kills++;
            Cluster.awaitArchive();
            isFull = random.nextInt(3) == 0 ? toggleFullDisk(isFull) : isFull;
        } while (!runs.stream().allMatch(run -> run.status().phase().ended()));
        Cluster.sh(IN_ARCHIVE + "rm -f /data/filler");

        for (AgentRun run : runs) {
            AgentStatus status = run.status();
            RunRecord record = run.awaitRecord();
            if (run.name().matches(".*[05]")) {
                AgentRun.assertFailed(status, "exited with code 3");
                assertThat(status.holdsKeptWork()).isTrue();
                assertThat(record.work().description().commit())
                        .isEqualTo(status.delivery().undelivered().commit());
            } else {
                AgentRun.assertSucceeded(status);
                assertThat(record.summary().prUrl()).isNotNull().isEqualTo(status.prUrl());
            }
            assertThat(Cluster.sh("kubectl agent record --log agent " + run.name()))
                    .containsOnlyOnce("log of " + run.name());
            assertThat(record.missing()).isEmpty();
        }
        assertThat(archivedNames())
                .containsExactlyInAnyOrderElementsOf(
                        runs.stream().map(AgentRun::name).toList());
        System.out.printf("BENCH archive faults: %d runs, %d kills%n", RUNS, kills);
    }

    @Test
    @Order(2)
    void aBackupMovesTheRecordsToPostgresqlAndBack(@TempDir Path folder) {
        Cluster.sh("kubectl delete agent %s-000".formatted(scenario.name));
        RunRecord failed = new AgentRun(scenario.name + "-000").record();
        Cluster.sh(IN_ARCHIVE + "postern-archive backup > " + folder.resolve("sqlite.db"));
        Cluster.sh("kubectl create secret generic archive-database --from-literal url="
                + TestPostgresql.newDatabase(Cluster.ADDRESS));
        Cluster.installChart("--set archive.postgresql.secretName=archive-database,archive.replicas=2");
        Cluster.awaitArchive();
        assertThat(archivedNames()).isEmpty();

        Cluster.sh(IN_ARCHIVE + "postern-archive restore < " + folder.resolve("sqlite.db"));
        assertThat(new AgentRun(scenario.name + "-000").record()).isEqualTo(failed);
        Cluster.sh("kubectl agent redeliver --follow %1$s-000 --name %1$s-again".formatted(scenario.name));
        RunRecord redelivery = new AgentRun(scenario.name + "-again").awaitRecord();

        Cluster.sh(IN_ARCHIVE + "postern-archive backup > " + folder.resolve("postgresql.db"));
        Cluster.installChart("");
        Cluster.awaitArchive();
        Cluster.sh(IN_ARCHIVE + "postern-archive restore < " + folder.resolve("postgresql.db"));
        assertThat(archivedNames()).hasSize(RUNS + 1);
        assertThat(new AgentRun(scenario.name + "-again").record()).isEqualTo(redelivery);
    }

    @Test
    void aClusterWithoutADefaultStorageClassGetsNoArchiveAndIsToldSo() {
        String install = "helm install other charts/postern --dry-run=server --take-ownership";
        String setDefault =
                "kubectl annotate storageclass --all --overwrite storageclass.kubernetes.io/is-default-class=";
        assertThat(Cluster.sh(install)).contains("name: other-archive");
        Cluster.sh(setDefault + false);
        try {
            assertThat(Cluster.sh(install)).contains("The archive was left out").doesNotContain("other-archive");
        } finally {
            Cluster.sh(setDefault + true);
        }
    }

    private static void moveToASmallDisk() {
        Cluster.sh("""
          kubectl create --filename - <<END
          apiVersion: v1
          kind: PersistentVolume
          metadata: { name: small }
          spec: { capacity: { storage: 48Mi }, accessModes: [ReadWriteOnce], hostPath: { path: $($CLUSTER small-disk) } }
          ---
          apiVersion: v1
          kind: PersistentVolumeClaim
          metadata: { name: small }
          spec: { storageClassName: "", volumeName: small, accessModes: [ReadWriteOnce], resources: { requests: { storage: 48Mi } } }
          END""");
        Cluster.installChart("--set archive.storage.existingClaim=small");
        Cluster.awaitArchive();
    }

    /** Returns whether the disk is now full. */
    private static boolean toggleFullDisk(boolean isFull) {
        Cluster.sh(IN_ARCHIVE + (isFull ? "rm /data/filler" : "sh -c '! cat /dev/zero > /data/filler'"));
        return !isFull;
    }

    private static List<String> archivedNames() {
        return await().atMost(AgentRun.SHORT_TIMEOUT)
                .ignoreExceptions()
                .until(
                        () -> Cluster.sh(
                                "kubectl agent list --archived --limit 1000 --output json --recipe %s | jq -r '.items[].name'"
                                        .formatted(scenario.name)),
                        _ -> true)
                .lines()
                .toList();
    }
}
