package dev.postern.supervisor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.protocol.event.Event;
import dev.postern.protocol.message.AgentResult;
import dev.postern.protocol.message.CourierMessage;
import dev.postern.protocol.message.InitResult;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SupervisorSetupTest extends SupervisorTestBase {
    private static final String LEAVES_EVERYTHING =
            "mkdir -p 'deps/a [1]'; echo 1 > 'deps/a [1]/x *'; echo changed >> old.txt; chmod +x big; rm .gitignore; echo 1 > staged; git add staged";

    @ParameterizedTest
    @ValueSource(strings = {LEAVES_EVERYTHING, LEAVES_EVERYTHING + "; cd deps; seq 1001 | xargs touch"})
    void whatTheSetupLeavesIsThereButIsNotTheAgentsWork(String command) throws IOException {
        setup = List.of(command);

        AgentResult result =
                run("set -e; grep -q changed old.txt; test -x big -a -f staged -a ! -f .gitignore; test -z \"$(git status --short)\"; "
                                + COMMIT)
                        .agentResult();

        assertThat(filesIn(result)).isEqualTo("A a.txt");
        assertThat(result.work().lines()).hasSize(1);
    }

    @Test
    void aTrackedFileThatBothChangeCanBeCommitted() throws IOException {
        setup = List.of("echo 1 >> old.txt");

        assertThat(filesIn(run("sed -i s/1/2/ old.txt; git commit -qam Lock").agentResult()))
                .isEqualTo("M old.txt");
    }

    @Test
    void theAgentsEditOfAHiddenFileIsNotLost() throws IOException {
        setup = List.of("echo 1 | tee generated > untouched; chmod +x old.txt");
        commitChanges = true;

        assertThat(filesIn(run("echo 2 | tee generated > old.txt").agentResult()))
                .isEqualTo("A generated M old.txt");
    }

    @Test
    void aFailureNamesTheCommandAndItsErrorAndTheAgentNeverStarts() throws IOException {
        setup = List.of(
                "true",
                "echo fine; echo 'Error: no such package' >&2; echo more\nfalse\necho unreachable",
                "touch later");

        Result result = run("touch started");

        Event.Lifecycle last = Event.last(String.join("\n", result.log()), Event.Lifecycle.class)
                .orElseThrow();
        assertThat(last.phase()).isEqualTo(Event.Phase.SETUP);
        assertThat(last.reason())
                .startsWith("the setup exited with code 1 in `echo fine;")
                .endsWith(": Error: no such package");
        assertThat(result.log()).doesNotContain("unreachable");
        assertThat(clone).isDirectoryNotContaining("glob:**/{later,started}");
        assertThat(result.messages()).containsExactly(new CourierMessage.NotStarted());
    }

    @Test
    void aSetupThatCommitsFailsTheRun() throws IOException {
        setup = List.of(COMMIT);

        assertThat(run("true").log()).anyMatch(line -> line.contains("the setup made a commit"));
    }

    @Test
    void aSetupThatBreaksTheCloneFailsTheRunWithNoWorkLost() throws IOException {
        setup = List.of("rm -rf .git; git init -q");

        Result result = run("true");

        assertThat(result.exitCode()).isOne();
        assertThat(result.messages()).containsExactly(new CourierMessage.NotStarted());
    }

    @Test
    void theSetupCountsAgainstTheDeadline() throws IOException {
        setup = List.of("sleep 50");
        deadlineSeconds = 1;

        assertThat(run("true").log())
                .anyMatch(line -> line.contains("the setup had not ended when the agent ran past its deadline"));
    }

    @Test
    void aSignalToItsProcessGroupDoesNotReachTheSupervisor() throws IOException {
        setup = List.of("trap '' TERM; kill 0");

        assertThat(filesIn(run(COMMIT).agentResult())).isEqualTo("A a.txt");
    }

    @Test
    void aRunForAConflictThatDoesNotExistStartsNeitherTheSetupNorTheAgent() throws IOException {
        setup = List.of("touch prepared");
        merge = new InitResult.BaseMerge(List.of(), true);

        assertThat(run("touch started").agentResult().exitCode()).isZero();
        assertThat(clone).isDirectoryNotContaining("glob:**/{prepared,started}");
    }
}
