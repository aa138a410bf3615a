package dev.postern.e2e.release;

import static org.awaitility.Awaitility.await;

import dev.postern.e2e.fixtures.AgentRun;
import dev.postern.e2e.fixtures.Cluster;
import dev.postern.e2e.fixtures.Scenario;
import dev.postern.e2e.fixtures.SpawnerFixture;
import dev.postern.kit.ScriptedModel;
import dev.postern.kit.Server;
import java.util.List;

/** The finished, running and queued Agents that {@link UpgradeCheck} leaves under the last release. */
final class ReleasedRuns implements AutoCloseable {
    /** Two commits and an uncommitted edit, with a file of each kind that git has. The recipe denies {@code keys/}. */
    private static final String REFUSED_WORK = """
            mkdir keys bin; echo public > keys/deploy.pub; echo 'echo hi' > bin/run; chmod +x bin/run; ln -s bin/run start
            git add -A; git commit -qm 'Add a script and its key'
            printf '\\000\\001\\377' > logo.bin; echo Hallo > Grüße.txt; git mv README.md MANUAL.md
            git add -A; git commit -qm 'Add a logo and rename the manual'
            echo unfinished > notes.txt""";

    private final UpgradeSignals signals;
    private final ScriptedModel commitScript =
            new ScriptedModel(List.of(ScriptedModel.ToolCall.bash(Scenario.COMMIT)), "Added a.");
    private final Server model = new Server(Cluster.ADDRESS, 0, commitScript);
    private final Server refusedModel = new Server(
            Cluster.ADDRESS, 0, new ScriptedModel(List.of(ScriptedModel.ToolCall.bash(REFUSED_WORK)), "Half done."));
    private final Server waitingModel;

    Scenario refused;
    Scenario busyStation;
    Scenario failing;
    AgentRun running;
    AgentRun queued;
    AgentRun toCancel;

    ReleasedRuns(UpgradeSignals signals) {
        this.signals = signals;
        waitingModel = new Server(Cluster.ADDRESS, 0, request -> {
            signals.awaitUpgrade();
            return commitScript.handle(request);
        });
    }

    void leaveFinishedRuns() {
        Scenario scheduled =
                Scenario.withoutRepo().withScript("true").patchRecipe("{ delivery: null, resources: null }");
        scheduled.createRecipeAndStation();
        SpawnerFixture schedule = SpawnerFixture.create(
                scheduled, "{ schedule: '* * * * *', concurrencyPolicy: Forbid, parameters: { task: tidy } }");

        Scenario delivered = Scenario.withClaudeCode(model).patchRecipe("output: { format: json }");
        delivered.patchAgent("""
                { taskId: ENG-1, branch: fix/eng-1, continueBranch: true, model: claude-sonnet-4-6, targetRepo: %s, parameters: { ticket: ENG-1 } }
                """.formatted(delivered.repo.fullName()));
        AgentRun.assertSucceeded(delivered.runToEnd());

        refused = Scenario.withClaudeCode(refusedModel)
                .patchRecipe("{ output: { format: text }, delivery: { policy: { denyPaths: [keys/] } } }");
        AgentRun.assertFailed(refused.runToEnd(), "keys/deploy.pub");
        AgentRun.assertFailed(refused.redeliver().awaitEnd(), "keys/deploy.pub");
        AgentRun.assertFailed(
                Scenario.withoutRepo()
                        .patchAgent("{ cancel: true, continueBranch: false }")
                        .createAgent()
                        .awaitEnd(),
                "cancelled");

        await().atMost(UpgradeCheck.TIMEOUT).until(() -> !schedule.agents().isEmpty());
        schedule.suspend(true);
        schedule.agents()
                .forEach(agent -> AgentRun.assertSucceeded(
                        new AgentRun(agent.getMetadata().getName()).awaitEnd()));
    }

    void leaveRunningAndQueuedAgents() {
        busyStation = Scenario.withClaudeCode(waitingModel).patchStation("maxConcurrentRuns: 1");
        running = busyStation.start();
        await().atMost(UpgradeCheck.TIMEOUT)
                .until(() -> !waitingModel.requests().isEmpty());
        queued = busyStation.createAgent("queued");
        queued.awaitReason("Queued");

        failing = Scenario.withScriptAgent(Scenario.COMMIT + "; " + signals.waitCommand("failing") + "; exit 3");
        failing.start();
        toCancel = Scenario.withScriptAgent(signals.announceCommand("/sleeping") + "; sleep 1200")
                .start();
        signals.awaitPath("/wait/failing");
        signals.awaitPath("/sleeping");
    }

    @Override
    public void close() {
        List.of(model, refusedModel, waitingModel).forEach(Server::close);
    }
}
