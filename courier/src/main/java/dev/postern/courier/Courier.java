package dev.postern.courier;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.postern.common.RunFailure;
import dev.postern.common.net.ControlChannel;
import dev.postern.common.secrets.SecretMasker;
import dev.postern.common.text.Json;
import dev.postern.courier.publish.Publisher;
import dev.postern.courier.publish.PushCancellation;
import dev.postern.git.Repositories;
import dev.postern.protocol.event.Event;
import dev.postern.protocol.event.KeptFile;
import dev.postern.protocol.message.AgentResult;
import dev.postern.protocol.message.Checkout;
import dev.postern.protocol.message.CourierMessage;
import dev.postern.protocol.message.FoundWork;
import dev.postern.protocol.message.Submission;
import dev.postern.protocol.message.WorkLine;
import dev.postern.protocol.plan.CourierPlan;
import dev.postern.protocol.plan.PodPaths;
import dev.postern.sinks.EventLog;
import dev.postern.sinks.EventPublisher;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import org.eclipse.jgit.lib.Repository;

/** Waits for the agent's work, has it kept and delivered, and reports one delivery event. */
final class Courier {
    /** The log of a deleted pod disappears with its container, so the operator gets this long to read the kept work. */
    private static final Duration LOG_READ_DELAY = Duration.ofSeconds(5);

    private final PodPaths paths;
    private final SecretMasker masker = new SecretMasker();
    private final EventPublisher events;
    private final PushCancellation cancellation = new PushCancellation();
    private volatile boolean hasWork;

    Courier(PodPaths paths, EventLog log) {
        this.paths = paths;
        this.events = new EventPublisher(log, masker);
    }

    /** Prevents a push from starting. Returns whether exiting now could lose work. */
    boolean stop() {
        cancellation.cancel();
        return hasWork;
    }

    /** Returns the container's exit code. */
    int run() {
        Event.Delivery event;
        try {
            events.connect(paths);
            Checkout checkout = Json.read(paths.checkout(), Checkout.class);
            event = deliver(Json.read(paths.plan(), CourierPlan.class).onBranch(checkout.branch()), checkout);
        } catch (RunFailure | IOException e) {
            event = Event.Delivery.lost(masker.apply(RunFailure.describe(e)));
        }
        events.emitLast(event, paths.terminationMessage());
        if (cancellation.isCancelled() && event.holdsKeptWork()) {
            LockSupport.parkNanos(LOG_READ_DELAY.toNanos());
        }
        return event.status() == Event.Delivery.Outcome.FAILED ? 1 : 0;
    }

    private Event.Delivery deliver(CourierPlan plan, Checkout checkout) throws RunFailure, IOException {
        // The repository is opened while the agent works, so that the delivery does not wait for it.
        try (Repository repository = Repositories.openBare(paths.baseRepository())) {
            Publisher publisher = new Publisher(plan, repository, paths, masker, events, cancellation);
            DeliveryCoordinator handler =
                    new DeliveryCoordinator(plan, checkout, repository, paths, masker, events.log());
            Optional<AgentResult> result = switch (plan.source()) {
                case CourierPlan.FromSupervisor fromSupervisor -> awaitResult(fromSupervisor, handler);
                case CourierPlan.FromKeptWork fromKeptWork -> Optional.of(resultOf(fromKeptWork));
            };
            return result.isPresent()
                    ? handler.keepAndDeliver(result.get(), publisher, cancellation)
                    : handler.keepLastCheckpoint();
        }
    }

    /** Empty if the agent's container dies first. */
    private Optional<AgentResult> awaitResult(CourierPlan.FromSupervisor plan, DeliveryCoordinator handler)
            throws RunFailure, IOException {
        try (ControlChannel channel = ControlChannel.acceptOne(plan.port(), this::onConnected)) {
            Instant deadline = Instant.now().plusSeconds(plan.resultTimeoutSeconds());
            while (true) {
                channel.setReadTimeout(
                        Collections.max(List.of(Duration.between(Instant.now(), deadline), Duration.ofSeconds(1))));
                switch (channel.receive(CourierMessage.class).orElse(null)) {
                    case CourierMessage.Checkpoint checkpoint -> handler.checkpoint(checkpoint, channel.hasMore());
                    case AgentResult result -> {
                        return Optional.of(result);
                    }
                    case null -> {
                        return Optional.empty();
                    }
                }
            }
        } catch (SocketTimeoutException _) {
            handler.keepLastCheckpoint();
            throw new RunFailure(
                    "the supervisor sent no result, even after the run's deadline; check the log of the agent's container");
        }
    }

    /** This event tells the operator that the supervisor has started, and that a delivery event will follow. */
    private void onConnected() {
        hasWork = true;
        events.log().emit(Event.Lifecycle.of(Event.Phase.AGENT, Event.Lifecycle.Progress.RUNNING, null));
    }

    /** Kept work is delivered as if its agent had just succeeded. */
    private AgentResult resultOf(CourierPlan.FromKeptWork fromKeptWork) throws RunFailure, IOException {
        hasWork = true;
        if (!Files.exists(paths.kept().resolve(KeptFile.BUNDLE.key()))) {
            throw new RunFailure("the Secret " + fromKeptWork.secret()
                    + " that held the kept work no longer exists; retry the run instead");
        }
        String summary = new String(Files.readAllBytes(paths.kept().resolve(KeptFile.SUMMARY.key())), UTF_8);
        WorkLine commits = fromKeptWork.withoutEdits() == null
                ? null
                : WorkLine.bundled("the commits", fromKeptWork.withoutEdits());
        return new AgentResult(
                0,
                summary,
                Submission.ofCommitsAndEdits(
                        new FoundWork(commits, WorkLine.bundled("the kept work", fromKeptWork.commit()), List.of())),
                fromKeptWork.costUsd());
    }
}
