package dev.postern.e2e.release;

import dev.postern.e2e.fixtures.AgentRun;
import dev.postern.e2e.fixtures.Cluster;
import dev.postern.e2e.fixtures.GiteaRepo;
import dev.postern.e2e.fixtures.Scenario;
import dev.postern.e2e.fixtures.SpawnerFixture;
import dev.postern.kit.Server;
import java.util.Map;

/** The spawners that {@link UpgradeCheck} leaves under the last release, with an issue in each state. */
final class ReleasedIssues implements AutoCloseable {
    private final UpgradeSignals signals;

    /** This proxy fails every removal of a label until the upgrade, so a spawner that uses it cannot finish a claim. */
    private final Server failingForge;

    SpawnerFixture spawner;
    int watchedIssue;
    int blockedIssue;
    int runningIssue;
    int waitingIssue;
    SpawnerFixture claimingSpawner;
    int claimedIssue;

    ReleasedIssues(UpgradeSignals signals) {
        this.signals = signals;
        failingForge = new Server(
                Cluster.ADDRESS,
                0,
                request -> request.method().equals("DELETE") && !signals.isUpgraded()
                        ? Server.Response.json(503, Map.of())
                        : GiteaRepo.forward(request));
    }

    /** Each issue's body is one word, which its runs announce and which decides what they do. */
    void leaveIssues() {
        spawner = SpawnerFixture.forIssues(
                Scenario.withScriptAgent(
                        """
                word=$(echo "$1" | sed -n '1s/.*: //p')
                %s
                case $word in blocked) exit 1 ;; running) %s ;; esac
                echo "$1" >> log.txt; git add -A; git commit -qm Work
                """.formatted(signals.announceCommand("/started/$word"), signals.waitCommand("issue"))),
                "followUp: { checks: true, reviews: true }");

        watchedIssue = spawner.openReadyIssue("watched");
        AgentRun.assertSucceeded(spawner.awaitRun(1).awaitEnd());
        // A review stays on the pull request, so only the spawner's status keeps it from starting another run.
        requestChanges("the review before the upgrade");
        AgentRun.assertSucceeded(spawner.awaitRun(2).awaitEnd());
        spawner.awaitLabels(watchedIssue);

        blockedIssue = spawner.openReadyIssue("blocked");
        spawner.awaitLabels(blockedIssue, "agent-blocked");

        runningIssue = spawner.openReadyIssue("running");
        signals.awaitPath("/wait/issue");
        waitingIssue = spawner.openReadyIssue("waiting");
    }

    void leaveAnUnfinishedClaim() {
        claimingSpawner = SpawnerFixture.forIssues(
                Scenario.withScriptAgent(Scenario.COMMIT).withForgeApi(failingForge.url() + "/api/v1"), "{}");
        claimedIssue = claimingSpawner.openReadyIssue("text");
        claimingSpawner.awaitRun(1);
        claimingSpawner.awaitReason("ForgeUnavailable");
    }

    private void requestChanges(String text) {
        GiteaRepo repo = spawner.scenario().repo;
        repo.repoApi(
                "POST",
                "/pulls/" + repo.pulls().getFirst().path("number") + "/reviews?sudo=" + repo.addUser("writer", "write"),
                Map.of("event", "REQUEST_CHANGES", "body", text));
    }

    void failCheck(int issue, String description) {
        GiteaRepo repo = spawner.scenario().repo;
        repo.repoApi(
                "POST",
                "/statuses/" + repo.inFreshClone("git rev-parse origin/" + branchOf(issue)),
                Map.of("state", "failure", "context", "lint", "description", description));
    }

    static String branchOf(int issue) {
        return "agents/issue-" + issue;
    }

    @Override
    public void close() {
        failingForge.close();
    }
}
