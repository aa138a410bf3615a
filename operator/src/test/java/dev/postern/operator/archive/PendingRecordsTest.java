package dev.postern.operator.archive;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.NullNode;
import dev.postern.crds.agent.Agent;
import dev.postern.crds.agent.AgentSpec;
import dev.postern.planner.request.RunRequest;
import dev.postern.protocol.archive.RunLaunch;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PendingRecordsTest {
    private final PendingRecords pending = new PendingRecords();

    private void addRuns(int count, String prompt) {
        IntStream.range(0, count).forEach(number -> {
            Agent agent = RunRequest.sample(AgentSpec.of("s"));
            agent.getMetadata().setUid("run-" + number);
            RunLaunch launch = new RunLaunch(NullNode.getInstance(), "s", "image", 1, List.of(), null, prompt);
            pending.add(new RunSnapshot(agent, RunSnapshot.Stage.RUNNING, launch, null));
        });
    }

    @Test
    void theOldestReportIsDroppedPastTheLimitOnRuns() {
        addRuns(20_001, "");

        assertThat(pending.size()).isEqualTo(20_000);
        assertThat(pending.contains("run-0")).isFalse();
    }

    @Test
    void aReportPastTheLimitOnMemoryLosesOnlyItsPrompt() {
        addRuns(17, "x".repeat(1_000_000));

        assertThat(IntStream.range(0, 17).mapToObj(_ -> pending.take(1, 1).getFirst()))
                .filteredOn(run -> run.launch() == null)
                .extracting(RunSnapshot::uid)
                .containsExactly("run-16");
    }
}
