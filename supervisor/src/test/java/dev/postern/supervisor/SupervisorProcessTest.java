package dev.postern.supervisor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** How the agent's processes are started and ended. */
class SupervisorProcessTest extends SupervisorTestBase {
    private static boolean isAlive(Path pidFile) throws IOException {
        return Files.exists(Path.of("/proc", Files.readString(pidFile).strip()));
    }

    @Test
    void theAgentRunsAtTheLowestPriority() throws IOException {
        assertThat(run("nice").log()).contains("19");
    }

    @Test
    void startsNoAgentUntilTheCourierHasAcceptedTheConnection() throws IOException {
        start("touch ran");
        try (Socket channel = courier.accept()) {
            await().during(Duration.ofMillis(500)).until(() -> !Files.exists(clone.resolve("ran")));
            channel.getOutputStream().write('\n');
            await().until(() -> Files.exists(clone.resolve("ran")));
        }
    }

    @Test
    void passesOnTheExitCodeAndStillBundles() throws IOException {
        Result result = run(COMMIT + "; exit 7");

        assertThat(filesIn(result.agentResult())).isEqualTo("A a.txt");

        assertThat(List.of(result.exitCode(), result.agentResult().exitCode())).containsOnly(7);
    }

    @Test
    void theDeadlineEndsAnAgentThatIgnoresSigterm() throws IOException {
        deadlineSeconds = 2;

        Result result = run("trap '' TERM; echo $$ > pid; while :; do sleep 1; done");

        assertThat(List.of(result.exitCode(), result.agentResult().exitCode())).containsOnly(124);
        assertThat(result.log().getLast()).contains("deadline");
        assertThat(isAlive(clone.resolve("pid"))).isFalse();
    }

    @Test
    void sigtermReachesTheAgentAndFailsTheRunWhateverItsExitCode() throws IOException {
        start("trap 'echo told; exit 0' TERM; touch ready; sleep 50 & wait");

        Result result = finish(() -> {
            await().until(() -> Files.exists(clone.resolve("ready")));
            supervisor.toHandle().destroy();
        });

        assertThat(List.of(result.exitCode(), result.agentResult().exitCode())).containsOnly(143);
        assertThat(result.log()).contains("told");
    }

    @Test
    void reapsOrphansAndKillsWhatTheAgentLeavesRunning() throws IOException {
        Result result = run("""
                (sleep 0.1 & echo $! > short.log); (setsid sleep 50 & echo $! > long.log)
                for i in $(seq 100); do test -e /proc/$(cat short.log) || exit 0; sleep 0.1; done; exit 1""");

        assertThat(result.exitCode()).isZero();
        assertThat(isAlive(clone.resolve("long.log"))).isFalse();
    }
}
