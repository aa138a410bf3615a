package dev.postern.supervisor.verifier;

import static java.util.stream.Collectors.toSet;

import dev.postern.common.RunFailure;
import dev.postern.protocol.command.ShellStep;
import dev.postern.protocol.event.Event;
import dev.postern.protocol.plan.VerifierPlan;
import dev.postern.supervisor.process.ShellRunner;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** Runs the setup and the checks. Each round starts from the same files, whatever the one before has written. */
final class StepRunner implements Closeable {
    private final VerifierPlan plan;
    private final FreshCheckout checkout;
    private final ShellRunner shell;
    private final Listener listener;
    private final Set<Path> mounts;

    /** The clones as init left them. */
    private final FolderSnapshot workspace;

    /** The other writable folders, as the setup on the base left them. */
    private FolderSnapshot caches;

    private boolean isRestored = true;

    interface Listener {
        void accept(Event.Check event) throws IOException;
    }

    StepRunner(VerifierPlan plan, Path workspace, FreshCheckout checkout, ShellRunner shell, Listener listener)
            throws IOException {
        this.plan = plan;
        this.checkout = checkout;
        this.shell = shell;
        this.listener = listener;
        this.mounts = Stream.concat(plan.writableFolders().stream(), plan.readOnlyMounts().stream())
                .map(Path::of)
                .collect(toSet());
        this.workspace = FolderSnapshot.take(List.of(workspace), mounts);
        this.caches = snapshotOfCaches();
    }

    /** Returns whether the setup passed. */
    boolean prepare() throws RunFailure, IOException {
        if (plan.setup() == null) {
            return true;
        }
        isRestored = false;
        checkout.ofBase();
        boolean passed = run(0, plan.setup());
        if (passed) {
            caches.close();
            caches = snapshotOfCaches();
        }
        return passed;
    }

    /** Returns whether everything passed. A check that fails does not stop the later ones, so the agent learns of all failures at once. */
    boolean verify(int round, String commit) throws RunFailure, IOException {
        restoreFolders();
        isRestored = false;
        checkout.of(commit);
        if (plan.setup() != null && !run(round, plan.setup())) {
            return false;
        }
        boolean passed = true;
        for (ShellStep check : plan.checks()) {
            passed &= run(round, check);
        }
        return passed;
    }

    void restoreFolders() throws RunFailure {
        if (!isRestored) {
            try {
                workspace.restore();
                caches.restore();
            } catch (IOException e) {
                throw new RunFailure("the files of the round before could not be removed", e);
            }
            isRestored = true;
        }
    }

    private boolean run(int round, ShellStep step) throws RunFailure, IOException {
        listener.accept(Event.Check.started(round, step.name()));
        Event.Check end = shell.run(round, step, new CompletableFuture<>());
        listener.accept(end);
        return end.result().passed();
    }

    private FolderSnapshot snapshotOfCaches() throws IOException {
        return FolderSnapshot.take(plan.writableFolders().stream().map(Path::of).toList(), mounts);
    }

    @Override
    public void close() throws IOException {
        try (workspace) {
            caches.close();
        }
    }
}
