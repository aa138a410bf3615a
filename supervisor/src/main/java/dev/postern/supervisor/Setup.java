package dev.postern.supervisor;

import dev.postern.common.RunFailure;
import dev.postern.protocol.command.ShellStep;
import dev.postern.protocol.event.Event;
import dev.postern.supervisor.workspace.git.SetupLeftovers;
import dev.postern.supervisor.workspace.git.WorkTree;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Runs the recipe's setup in the agent's container, and keeps what it leaves behind out of the agent's work. */
final class Setup {
    private final RunServices services;
    private final AgentRunner agent;
    private @Nullable SetupLeftovers leftovers;

    /** The setup failed, here or in the verifier. */
    static final class Failure extends RunFailure {
        Failure(String reason) {
            super(reason);
        }

        static void throwIf(Optional<String> failure) throws Failure {
            if (failure.isPresent()) {
                throw new Failure(failure.get());
            }
        }
    }

    Setup(RunServices services, AgentRunner agent) {
        this.services = services;
        this.agent = agent;
    }

    /** Returns why it failed, if it did. */
    Optional<String> run(ShellStep step) throws RunFailure, IOException {
        emit(Event.Lifecycle.Progress.STARTED);
        WorkTree clone = WorkTree.ofClone(agent.directory());
        leftovers = Files.isDirectory(clone.gitFolder()) ? new SetupLeftovers(clone, services.starter()) : null;
        Event.Check result = agent.shell().run(0, step, services.interruption());
        if (services.interruption().isDone()) {
            throw new Failure("the setup had not ended when "
                    + services.interruption().join().failure());
        }
        if (leftovers != null) {
            leftovers.hide();
        }
        if (!result.result().passed()) {
            return Optional.of(agent.withAdviceIfItTriedToConnect(result.failureWithError()));
        }
        emit(Event.Lifecycle.Progress.SUCCEEDED);
        return Optional.empty();
    }

    /** Makes the files that the setup left and the agent has changed visible to git again. */
    void revealChangedFiles() throws IOException {
        if (leftovers != null) {
            leftovers.revealChanged();
        }
    }

    private void emit(Event.Lifecycle.Progress progress) {
        services.events().emit(Event.Lifecycle.of(Event.Phase.SETUP, progress, null));
    }
}
