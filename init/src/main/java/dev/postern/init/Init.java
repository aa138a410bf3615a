package dev.postern.init;

import static java.util.Objects.requireNonNull;

import dev.postern.common.RunFailure;
import dev.postern.common.secrets.SecretMasker;
import dev.postern.common.text.Json;
import dev.postern.protocol.event.Event;
import dev.postern.protocol.message.InitResult;
import dev.postern.protocol.plan.InitPlan;
import dev.postern.protocol.plan.PodPaths;
import dev.postern.sinks.EventLog;
import dev.postern.sinks.EventPublisher;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Prepares the workspace, the staged runtime and the courier's volume for the other containers. */
final class Init {

    private final PodPaths paths;
    private final SecretMasker masker = new SecretMasker();
    private final EventPublisher events;

    Init(PodPaths paths, EventLog log) {
        this.paths = paths;
        this.events = new EventPublisher(log, masker);
    }

    /** Returns the container's exit code. */
    int run() {
        try (ExecutorService background = Executors.newSingleThreadExecutor()) {
            events.connect(paths);
            events.emit(Event.Lifecycle.of(Event.Phase.INIT, Event.Lifecycle.Progress.STARTED, null));
            InitPlan plan = Json.read(paths.plan(), InitPlan.class);
            Future<Path> staging = background.submit(() -> stage(plan.staged()));
            InitResult result = new WorkspaceCloner(plan, paths, masker, events).cloneAll();
            Files.writeString(paths.initResult(), Json.write(result));
            await(staging);
        } catch (RunFailure | IOException e) {
            events.emitLast(
                    Event.Lifecycle.failed(Event.Phase.INIT, masker.apply(RunFailure.describe(e)), 1),
                    paths.terminationMessage());
            return 1;
        }
        events.emit(Event.Lifecycle.of(Event.Phase.INIT, Event.Lifecycle.Progress.SUCCEEDED, null));
        events.finish();
        return 0;
    }

    private static void await(Future<?> staging) throws RunFailure {
        try {
            staging.get();
        } catch (ExecutionException e) {
            throw new RunFailure("could not copy Postern's programs into the pod", requireNonNull(e.getCause()));
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            throw new RunFailure("init was interrupted");
        }
    }

    /** Copies these parts of the installation to the volume that the agent mounts, and returns that. */
    private Path stage(List<String> parts) throws IOException {
        for (String part : parts) {
            Path source = paths.installation().resolve(part);
            // Only the supervisor can report a missing CLI, because the Station's image may have it.
            if (Files.exists(source)) {
                Folders.copy(source, paths.stage().resolve(part));
            }
        }
        return paths.stage();
    }
}
