package dev.postern.operator.archive;

import static dev.postern.operator.agent.MockPod.exited;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.archive.TestArchive;
import dev.postern.archive.store.ResourceStore;
import dev.postern.archive.store.Retention;
import dev.postern.common.text.Json;
import dev.postern.crds.Api;
import dev.postern.crds.Labels;
import dev.postern.crds.Reason;
import dev.postern.crds.agent.Agent;
import dev.postern.crds.definition.AgentDefinition;
import dev.postern.crds.station.Station;
import dev.postern.kit.Server;
import dev.postern.operator.MockCluster;
import dev.postern.operator.agent.Manifests;
import dev.postern.operator.agent.MockPod;
import dev.postern.protocol.archive.ArchiveAccess;
import dev.postern.protocol.archive.ResourceSummary;
import dev.postern.protocol.archive.RunFilter;
import dev.postern.protocol.archive.RunRecord;
import dev.postern.protocol.archive.RunSummary;
import dev.postern.protocol.archive.StoredWork;
import dev.postern.protocol.event.ChangeSummary;
import dev.postern.protocol.event.Event;
import dev.postern.protocol.event.KeptFile;
import dev.postern.protocol.event.KeptWork;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The operator on the mock server, with a real archive. */
class RunRecorderTest {
    private static final String NAMESPACE = MockCluster.NAMESPACE;
    private static final String STARTED =
            Json.write(Event.Lifecycle.of(Event.Phase.AGENT, Event.Lifecycle.Progress.STARTED, "exec")) + "\n";
    private static final KeptWork WORK = KeptWork.of("a".repeat(40), "b".repeat(40));

    private TestArchive archive;
    private MockCluster cluster;
    private Manifests create;

    @BeforeEach
    void start(@TempDir Path folder) throws Exception {
        archive = new TestArchive(TestArchive.Kind.SQLITE.open(folder));
        Path token =
                Files.writeString(folder.resolve("token"), archive.operator().token());
        cluster = new MockCluster("archive: { service: archive, tokenFile: '%s', waitMinutes: 1440 }".formatted(token));
        cluster.createWithoutWaiting(
                Service.class,
                "archive",
                "{ metadata: { namespace: postern }, spec: { clusterIP: 127.0.0.1, ports: [{ port: %d }] } }"
                        .formatted(archive.url().getPort()));
        cluster.startOperator();
        create = new Manifests(cluster);
        create.recipeAndStation("s", "{ successfulRunsHistoryLimit: 0 }");
    }

    @AfterEach
    void stop() {
        cluster.close();
        archive.close();
    }

    private Agent agent(String name) {
        return cluster.get(Agent.class, name);
    }

    private RunRecord awaitRecord(String name, RunSummary.Outcome outcome) {
        cluster.eventually(() -> assertThat(archive.queries(NAMESPACE).find(name))
                .hasValueSatisfying(record -> {
                    assertThat(record.summary().outcome()).isEqualTo(outcome);
                    assertThat(!outcome.hasEnded()
                                    || !record.missing().toString().contains("not been recorded yet"))
                            .isTrue();
                }));
        return archive.queries(NAMESPACE).find(name).orElseThrow();
    }

    private void end(String name, Event.Delivery delivery, String courierLog) {
        MockPod pod = MockPod.create(cluster, name, name);
        Stream.of("init", "agent").forEach(container -> pod.setLog(container, STARTED + "from " + container + "\n"));
        pod.setLog("courier", courierLog + Json.write(delivery) + "\n");
        pod.setContainers("node", exited(0, ""), exited(delivery.succeeded() ? 0 : 1, Json.write(delivery)));
        cluster.eventually(() -> assertThat(agent(name).hasEnded()).isTrue());
    }

    private void endWithKeptWork(String name, KeptWork work) {
        end(
                name,
                Event.Delivery.failed(Event.Delivery.Cause.POLICY, "refused").withKept(work),
                Stream.concat(
                                KeptFile.BUNDLE.toChunks("the bundle".getBytes(UTF_8)).stream(),
                                KeptFile.SUMMARY.toChunks("the summary".getBytes(UTF_8)).stream())
                        .map(chunk -> Json.write(chunk) + "\n")
                        .collect(joining()));
    }

    private ArchiveAccess accessOfCourier(String agent) {
        return cluster.list(Secret.class).stream()
                .filter(secret -> agent.equals(secret.getMetadata().getLabels().get(Labels.AGENT)))
                .flatMap(secret -> Stream.ofNullable(secret.getStringData().get("courier-archive.json")))
                .map(json -> Json.parse(json, ArchiveAccess.class).orElseThrow())
                .findAny()
                .orElseThrow();
    }

    @Test
    void aRecordHasTheFactsThePromptAndTheLogsButNoCredential() throws IOException {
        String pasted = "0123456789abcdef0123";
        cluster.create(
                Secret.class,
                Api.SECRET,
                "data: { GH_TOKEN_APP: %s }".formatted(Base64.getEncoder().encodeToString(pasted.getBytes(UTF_8))));
        cluster.patch(AgentDefinition.class, "s", """
          spec:
            prompt: Fix {ticket}.
            resources: { env: [{ name: DB, value: in-env }], mcp_servers: [{ name: m, url: 'https://m.example/in-mcp' }] }
            output: { sinks: [{ type: http, url: 'https://hooks.example/in-sink' }] }
          """);
        cluster.create(Agent.class, "fix", """
          metadata: { annotations: { %s: alice, other.example/copy: in-broker-secret } }
          spec: { stationRef: s, parameters: { ticket: 'ENG-1 %s', git_credential: in-broker-secret, git_credential_url: 'https://b.example' } }
          """.formatted(Labels.STARTED_BY_ANNOTATION, pasted));
        awaitRecord("fix", RunSummary.Outcome.RUNNING);
        end(
                "fix",
                Event.Delivery.opened("https://forge.invalid/acme/app/pulls/1", new ChangeSummary("b", "c", 1, 1, 1)),
                "");

        RunRecord record = awaitRecord("fix", RunSummary.Outcome.SUCCEEDED);

        assertThat(record.summary())
                .extracting(
                        RunSummary::startedBy,
                        RunSummary::recipe,
                        RunSummary::model,
                        RunSummary::repo,
                        RunSummary::reason,
                        RunSummary::prState)
                .containsExactly(
                        "alice", "s", "sonnet", "acme/app", "PullRequestOpened", RunSummary.PullRequestState.OPEN);
        assertThat(record.launch().prompt()).isEqualTo("Fix ENG-1 ***.");
        assertThat(record.missing()).isEmpty();
        assertThat(archive.text(NAMESPACE, "fix", "agent")).isEqualTo(STARTED + "from agent\n");
        assertThat(Json.write(record))
                .doesNotContain(
                        pasted,
                        "in-env",
                        "in-mcp",
                        "in-sink",
                        "in-broker",
                        accessOfCourier("fix").token());
        assertThat(Json.write(cluster.get(Job.class, "agent-job-fix")))
                .doesNotContain(accessOfCourier("fix").token());
    }

    @Test
    void aRunThatWaitsIsRecordedAndGetsItsRepositoriesOnceItStarts() {
        cluster.patch(Station.class, "s", "spec: { maxConcurrentRuns: 1 }");
        cluster.patch(AgentDefinition.class, "s", "spec: { delivery: { pullRequest: { titleTemplate: Fix it } } }");
        create.agent("first", "s");
        cluster.create(Agent.class, "second", "spec: { stationRef: s, parameters: { ticket: ENG-2 } }");

        assertThat(awaitRecord("second", RunSummary.Outcome.WAITING).summary())
                .extracting(RunSummary::reason, RunSummary::task)
                .containsExactly("Queued", "ticket: ENG-2");
        cluster.patch(Station.class, "s", "spec: { maxConcurrentRuns: 2 }");

        assertThat(awaitRecord("second", RunSummary.Outcome.RUNNING).summary())
                .extracting(RunSummary::repo, RunSummary::task)
                .containsExactly("acme/app", "Fix it");
        assertThat(archive.database.<List<String>>read(handle -> handle.select("SELECT DISTINCT name FROM run_repo")
                        .mapTo(String.class)
                        .list()))
                .containsExactly("acme/app");
    }

    @Test
    void theArchiveHasASummaryOfEachObjectThatExistsButNoneOfItsSecrets() {
        Supplier<List<ResourceSummary>> recipes =
                () -> new ResourceStore(archive.database).inNamespace("uid-of-" + NAMESPACE, "AgentDefinition");
        cluster.create(
                AgentDefinition.class,
                "broken",
                "spec: { description: Broken, prompt: in-prompt, stationRef: absent, resources: { env: [{ name: DB, value: in-env }] } }");

        cluster.eventually(() -> assertThat(recipes.get())
                .map(recipe -> recipe.key().name() + " " + recipe.condition().equals("Ready") + " "
                        + recipe.message().contains("absent"))
                .containsExactly("broken false true", "s true false"));
        assertThat(Json.write(recipes.get())).contains("Broken").doesNotContain("in-prompt", "in-env");
        cluster.delete(AgentDefinition.class, "broken");
        cluster.eventually(() -> assertThat(recipes.get()).hasSize(1));

        archive.database.write(handle -> handle.execute("DELETE FROM resource"));
        cluster.advance(Duration.ofMinutes(1));
        cluster.eventually(() -> assertThat(recipes.get()).hasSize(1));
    }

    @Test
    void historyWaitsForARecordThatArrivesLateAndSaysWhatItLacks() throws IOException {
        archive.stop();
        create.agent("fix", "s");
        end("fix", Event.Delivery.noNewCommits(), "");
        cluster.stopOperator();
        cluster.startOperator();
        cluster.advance(Duration.ofHours(2));
        cluster.deleteExpiredAgents();
        assertThat(agent("fix")).isNotNull();

        archive.start();

        assertThat(awaitRecord("fix", RunSummary.Outcome.SUCCEEDED).missing())
                .singleElement()
                .asString()
                .startsWith("the prompt and the recipe");
        assertThat(archive.text(NAMESPACE, "fix", "init")).endsWith("from init\n");
        cluster.eventually(() -> {
            cluster.deleteExpiredAgents();
            assertThat(agent("fix")).isNull();
        });
    }

    @Test
    void historyWaitsForADayAtMost() {
        archive.stop();
        create.agent("fix", "s");
        end("fix", Event.Delivery.noNewCommits(), "");
        cluster.advance(Duration.ofHours(25));
        cluster.deleteExpiredAgents();

        assertThat(agent("fix")).isNull();
    }

    @Test
    void aDeletedAgentsRecordIsClosedEvenIfNoOperatorSawItGo() {
        Stream.of("seen", "unseen").forEach(name -> create.agent(name, "s"));
        Stream.of("seen", "unseen").forEach(name -> awaitRecord(name, RunSummary.Outcome.RUNNING));
        cluster.delete(Agent.class, "seen");
        awaitRecord("seen", RunSummary.Outcome.DELETED);
        create.agent("waiting", "no-such-station");
        cluster.delete(Agent.class, "waiting");
        assertThat(awaitRecord("waiting", RunSummary.Outcome.DELETED).missing()).isEmpty();
        cluster.stopOperator();
        cluster.client().resources(Agent.class).withName("unseen").delete();
        cluster.startOperator().maintainArchive();

        assertThat(awaitRecord("unseen", RunSummary.Outcome.DELETED).missing())
                .hasSize(2)
                .first()
                .asString()
                .contains("no operator");
    }

    @Test
    void smallWorkThatOnlyTheLogHadIsRedeliveredAndContinuedAfterItsAgentIsDeleted() throws Exception {
        create.agent("fix", "s", "{ branch: feature, message: Use tabs. }");
        endWithKeptWork("fix", WORK);
        assertThat(awaitRecord("fix", RunSummary.Outcome.FAILED).work()).isEqualTo(new StoredWork(WORK, "the summary"));
        assertThat(archive.text(NAMESPACE, "fix", "courier")).doesNotContain("chunk");
        cluster.delete(Agent.class, "fix");

        create.agent("again", "s", "redeliver: fix");
        create.agent("more", "s", "continues: fix");

        awaitRecord("again", RunSummary.Outcome.RUNNING);
        assertThat(archive.with(accessOfCourier("again").downloadToken()).get("/pod/work"))
                .asString(UTF_8)
                .endsWith("the bundle");
        assertThat(agent("again").getStatus().destination().branch()).isEqualTo("feature");
        assertThat(awaitRecord("more", RunSummary.Outcome.RUNNING).launch().prompt())
                .contains("Use tabs.");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theLastCopyReplacesALargeCheckpointUnlessItIsTrimmed(boolean trimmed) throws IOException {
        create.agent("fix", "s");
        awaitRecord("fix", RunSummary.Outcome.RUNNING);
        TestArchive.keep(
                archive.with(accessOfCourier("fix").token()), "checkpoint", new byte[KeptWork.MAX_BUNDLE_BYTES + 1]);

        endWithKeptWork("fix", WORK.withTrimmed(trimmed));

        RunRecord record = awaitRecord("fix", RunSummary.Outcome.FAILED);
        assertThat(record.work().description().commit()).isEqualTo(trimmed ? "checkpoint" : WORK.commit());
        assertThat(record.missing()).hasSize(trimmed ? 1 : 0);
    }

    @Test
    void aRedeliveryOfADeletedAgentWaitsForTheArchive() {
        archive.stop();

        assertThat(create.agent("again", "s", "redeliver: gone").hasReason(Reason.ARCHIVE_UNAVAILABLE))
                .isTrue();

        cluster.advance(Duration.ofMinutes(11));

        assertThat(agent("again").getStatus().failureReason()).contains("the archive cannot be asked");
    }

    @Test
    void aRedeliveryWaitsUntilAFullArchiveCanStoreItsToken() {
        create.agent("fix", "s");
        endWithKeptWork("fix", WORK);
        awaitRecord("fix", RunSummary.Outcome.FAILED);
        cluster.delete(Agent.class, "fix");
        archive.database.write(handle ->
                handle.execute("CREATE TRIGGER no_room BEFORE INSERT ON run BEGIN SELECT RAISE(FAIL, 'full'); END"));

        // The operator learns that the archive is full from the report of the first of these.
        AtomicInteger number = new AtomicInteger();
        cluster.eventually(() -> assertThat(create.agent("again-" + number.incrementAndGet(), "s", "redeliver: fix")
                        .reason())
                .contains(Reason.ARCHIVE_UNAVAILABLE));
        archive.database.write(handle -> handle.execute("DROP TRIGGER no_room"));
        awaitRecord("again-1", RunSummary.Outcome.RUNNING);

        cluster.eventually(() -> {
            cluster.advance(Duration.ofSeconds(1));
            assertThat(agent("again-" + number).hasStarted()).isTrue();
        });
    }

    @Test
    void retentionKeepsHeldWorkForAsLongAsItsAgentAwaitsApproval() throws IOException {
        create.agent("fix", "s", "hold: true");
        awaitRecord("fix", RunSummary.Outcome.RUNNING);
        TestArchive.keep(archive.with(accessOfCourier("fix").token()), "1".repeat(40), new byte[1]);
        MockPod.runToEnd(cluster, "fix", MockPod.held("1".repeat(40)));
        awaitRecord("fix", RunSummary.Outcome.SUCCEEDED);
        Retention removeAll =
                new Retention(archive.database, Duration.ofDays(1), 1, () -> archive.now.plus(Duration.ofDays(999)));

        cluster.advance(Duration.ofHours(1));
        cluster.maintainArchive();
        removeAll.apply();
        assertThat(archive.queries(NAMESPACE).find("fix").orElseThrow().parts())
                .map(RunRecord.Part::name)
                .containsExactly("work");

        cluster.delete(Agent.class, "fix");
        cluster.advance(Duration.ofHours(1));
        cluster.maintainArchive();
        removeAll.apply();
        assertThat(archive.queries(NAMESPACE).find("fix")).isEmpty();
    }

    @Test
    void theCheckpointOfALostPodIsKept() throws IOException {
        create.agent("fix", "s");
        MockPod.create(cluster, "fix", "pod");
        awaitRecord("fix", RunSummary.Outcome.RUNNING);
        TestArchive.keep(archive.with(accessOfCourier("fix").token()), "checkpoint", new byte[1]);
        cluster.stopOperator();
        cluster.client().pods().withName("pod").delete();
        cluster.startOperator();

        cluster.eventually(() -> {
            cluster.advance(Duration.ofMinutes(1));
            assertThat(agent("fix").hasEnded()).isTrue();
        });
        assertThat(agent("fix").getStatus().delivery().undelivered())
                .matches(work -> work.kept() && work.archived() && work.commit().equals("checkpoint"));
        assertThat(awaitRecord("fix", RunSummary.Outcome.FAILED).work()).isNotNull();
    }

    @Test
    void aRecordCannotMakeTheOperatorCallAServerThatItsRecipeDoesNotName() throws IOException {
        try (Server forge = new Server(_ -> Server.Response.json(
                        200,
                        Map.of(
                                "state",
                                "closed",
                                "merged_at",
                                "2026-01-01T00:00:00Z",
                                "base",
                                Map.of("repo", Map.of("id", 7)))));
                Server elsewhere = new Server(_ -> Server.Response.json(200, Map.of()))) {
            cluster.create(Secret.class, Api.SECRET, "data: { GH_TOKEN_APP: dG9rZW4= }");
            cluster.patch(AgentDefinition.class, "s", "spec: " + Manifests.deliveringRecipe(forge.url()));
            Function<String, RunSummary> run = name -> TestArchive.ended(TestArchive.run(NAMESPACE, name))
                    .withRecipe("s")
                    .withForge(forge.url() + "/api/v1")
                    .withPrUrl("https://forge.example/" + name + "/1");
            archive.end(run.apply("merged"));
            archive.end(run.apply("reused-name").withRepoId("6"));
            archive.end(run.apply("forged").withForge(elsewhere.url() + "/api/v1"));
            archive.now = archive.now.plusSeconds(60);

            cluster.maintainArchive();

            assertThat(archive.queries(NAMESPACE).list(RunFilter.ALL, null, 10).runs())
                    .filteredOn(found -> found.prState() == RunSummary.PullRequestState.MERGED)
                    .extracting(RunSummary::name)
                    .containsExactly("merged");
            assertThat(elsewhere.requests()).isEmpty();
        }
    }

    @Test
    void aRunThatNeverStartedHasItsRepositoryButGetsNoFurtherReaders() {
        cluster.patch(Station.class, "s", "spec: { maxConcurrentRuns: 1 }");
        create.agent("first", "s");
        create.agent("cancelled", "s", "cancel: true");
        create.agent("deleted", "s");
        cluster.delete(Agent.class, "deleted");

        assertThat(List.of(
                        awaitRecord("cancelled", RunSummary.Outcome.FAILED),
                        awaitRecord("deleted", RunSummary.Outcome.DELETED)))
                .map(record -> record.summary().forge() + " " + record.summary().repo())
                .containsOnly("https://forge.invalid/api/v1 acme/app");
        assertThat(archive.database.<List<String>>read(
                        handle -> handle.select("SELECT run.name FROM run JOIN run_repo ON run_uid = uid")
                                .mapTo(String.class)
                                .list()))
                .doesNotContain("cancelled", "deleted");
    }

    @Test
    void aReportThatTheArchiveCannotStoreHoldsBackNoOther() {
        archive.database.write(
                handle -> handle.execute(
                        "CREATE TRIGGER refuse BEFORE INSERT ON run WHEN NEW.name = 'refused' BEGIN SELECT RAISE(FAIL, 'no'); END"));
        create.agent("refused", "s");

        create.agent("cancelled", "s", "cancel: true");

        awaitRecord("cancelled", RunSummary.Outcome.FAILED);
        cluster.eventually(() -> assertThat(
                        cluster.meters().get("postern.archive.pending").gauge().value())
                .isOne());
    }
}
