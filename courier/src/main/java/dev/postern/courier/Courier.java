package dev.postern.courier;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.postern.common.RunFailure;
import dev.postern.common.secrets.SecretMasker;
import dev.postern.common.secrets.SecretReader;
import dev.postern.common.text.Json;
import dev.postern.common.text.Text;
import dev.postern.courier.bundle.ArchivedCopies;
import dev.postern.courier.bundle.DiffUpload;
import dev.postern.courier.bundle.KeptWorkExporter;
import dev.postern.courier.commits.CommitFinisher;
import dev.postern.courier.commits.SigningKey;
import dev.postern.courier.description.AgentSummary;
import dev.postern.courier.publish.Publisher;
import dev.postern.courier.publish.PushCancellation;
import dev.postern.git.Repositories;
import dev.postern.protocol.archive.ArchiveAccess;
import dev.postern.protocol.event.AgentReply;
import dev.postern.protocol.event.Event;
import dev.postern.protocol.event.KeptFile;
import dev.postern.protocol.message.AgentResult;
import dev.postern.protocol.message.Checkout;
import dev.postern.protocol.message.CourierMessage;
import dev.postern.protocol.message.CourierReply;
import dev.postern.protocol.message.FoundWork;
import dev.postern.protocol.message.Submission;
import dev.postern.protocol.message.WorkLine;
import dev.postern.protocol.plan.CourierPlan;
import dev.postern.protocol.plan.PodPaths;
import dev.postern.sinks.EventLog;
import dev.postern.sinks.EventPublisher;
import dev.postern.sinks.archive.WorkDownload;
import dev.postern.sinks.archive.WorkUpload;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.eclipse.jgit.lib.Repository;
import org.jspecify.annotations.Nullable;

/** Waits for the agent's work, has it kept and delivered, and reports one delivery event. */
final class Courier {
    /** The log of a deleted pod disappears with its container, so the operator gets this long to read the kept work. */
    private static final Duration LOG_READ_DELAY = Duration.ofSeconds(5);

    private static final int MAX_REPORT_CHARS = 8_000;

    private final PodPaths paths;
    private final SecretMasker masker = new SecretMasker();
    private final EventPublisher events;
    private final PushCancellation cancellation = new PushCancellation();
    private final @Nullable ArchiveAccess archive;
    private final KeptWorkExporter exporter;
    private volatile boolean hasWork;
    private Optional<WorkKeeper> lastKeeper = Optional.empty();

    Courier(PodPaths paths, EventLog log, @Nullable ArchiveAccess archive) {
        this.paths = paths;
        this.archive = archive;
        this.exporter = new KeptWorkExporter(
                log, archive == null ? null : new ArchivedCopies(WorkUpload.start(archive), paths.courier(), log));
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
            event = deliver(Json.read(paths.plan(), CourierPlan.class).onBranches(checkout.branches()), checkout);
        } catch (RunFailure | IOException e) {
            event = Event.Delivery.lost(masker.apply(RunFailure.describe(e)));
        }
        if (event.kept() != null) {
            event = event.withKept(exporter.handOver(requireNonNull(event.kept()), cancellation::isCancelled))
                    .failedIfHeldWorkIsIncomplete();
        }
        events.emitLast(event, paths.terminationMessage());
        // The result is safe by now, even if the container is killed during this.
        if (archive != null && lastKeeper.isPresent()) {
            lastKeeper.get().sendDiff(new DiffUpload(archive, paths, events.log()), event);
        }
        if (cancellation.isCancelled() && event.holdsKeptWork()) {
            LockSupport.parkNanos(LOG_READ_DELAY.toNanos());
        }
        return event.status() == Event.Delivery.Outcome.FAILED ? 1 : 0;
    }

    private Event.Delivery deliver(CourierPlan plan, Checkout checkout) throws RunFailure, IOException {
        // The repository is opened while the agent works, so that the delivery does not wait for it.
        try (Repository repository = Repositories.openBare(paths.baseRepository())) {
            WorkKeeper keeper = new WorkKeeper(plan, checkout, repository, paths, masker, exporter);
            lastKeeper = Optional.of(keeper);
            Conclusion conclusion = new Conclusion(
                    plan,
                    checkout,
                    keeper,
                    new Publisher(plan, repository, paths, masker, events, cancellation),
                    cancellation,
                    masker);
            CommitFinisher finisher;
            try {
                finisher = new CommitFinisher(repository, plan.commits(), signingKey(plan.commits(), repository));
            } catch (RunFailure e) {
                return Event.Delivery.failed(Event.Delivery.Cause.CREDENTIAL, e.explanation());
            }
            // The verifier connects first, so the agent can never take its place.
            try (VerifierConnection verifier =
                    plan.verifier() == null ? null : VerifierConnection.accept(plan.verifier())) {
                return runRounds(conclusion, finisher, verifier);
            }
        }
    }

    private Event.Delivery runRounds(
            Conclusion conclusion, CommitFinisher finisher, @Nullable VerifierConnection verifier)
            throws RunFailure, IOException {
        return switch (conclusion.plan().source()) {
            case CourierPlan.FromKeptWork kept ->
                newRounds(conclusion, finisher, verifier, _ -> {}, 1)
                        .submit(resultOf(kept))
                        .orElseThrow();
            case CourierPlan.FromSupervisor source -> {
                try (SupervisorConnection supervisor = new SupervisorConnection(source, this::onConnected)) {
                    Rounds rounds = newRounds(
                            conclusion, finisher, verifier, reply -> answer(supervisor, reply), source.maxRounds());
                    yield follow(supervisor, rounds, conclusion.keeper());
                }
            }
        };
    }

    private Rounds newRounds(
            Conclusion conclusion,
            CommitFinisher finisher,
            @Nullable VerifierConnection verifier,
            Consumer<CourierReply> supervisor,
            int maxRounds) {
        WorkKeeper keeper = conclusion.keeper();
        SubmissionJudge judge = new SubmissionJudge(
                conclusion.plan(), keeper, finisher, verifier, masker, event -> report(event, supervisor));
        return new Rounds(keeper, judge, conclusion, cancellation, supervisor, maxRounds);
    }

    private @Nullable SigningKey signingKey(CourierPlan.Commits commits, Repository repository)
            throws RunFailure, IOException {
        return commits.signingKey() == null
                ? null
                : SigningKey.read(commits.signingKey(), SecretReader.mountedAt(paths.secrets()), repository);
    }

    private Event.Delivery follow(SupervisorConnection supervisor, Rounds rounds, WorkKeeper keeper)
            throws IOException {
        Optional<Event.Delivery> end = Optional.empty();
        AgentResult last = null;
        try {
            while (end.isEmpty()) {
                switch (supervisor.receive().orElse(null)) {
                    case CourierMessage.Ready _ -> rounds.prepareVerifier();
                    case CourierMessage.NotStarted _ -> end = Optional.of(rounds.endWithoutAgent());
                    case CourierMessage.Checkpoint checkpoint -> keeper.checkpoint(checkpoint, supervisor.hasMore());
                    case AgentResult result -> {
                        last = result;
                        end = rounds.submit(result);
                    }
                    case CourierMessage.NoMoreRounds(String reason) -> end = Optional.of(rounds.endEarly(reason));
                    case null -> end = Optional.of(rounds.endWithoutSupervisor(Event.Delivery.withoutAgentResult()));
                }
            }
        } catch (SocketTimeoutException _) {
            return rounds.endWithoutSupervisor(
                    Event.Delivery.lost(
                            "the supervisor sent no result, even after the run's deadline; check the log of the agent's container"));
        }
        if (events.hasSinks()) {
            supervisor.awaitEnd();
        }
        return last == null ? end.get() : withReport(end.get(), last, keeper);
    }

    /** The operator puts the report into the Agent's status, from where a spawner may post it. */
    private Event.Delivery withReport(Event.Delivery event, AgentResult result, WorkKeeper keeper) {
        Event.Report report = new Event.Report(
                Text.truncate(keeper.redact(AgentSummary.parse(result.summary()).text()), MAX_REPORT_CHARS),
                result.reply().limitedTo(MAX_REPORT_CHARS, keeper::redact));
        if (report.equals(new Event.Report("", AgentReply.NONE))) {
            return event;
        }
        events.log().emit(report);
        return event.withReport();
    }

    /** Of the events before the push, the sinks get only the checks. */
    private void report(Event event, Consumer<CourierReply> supervisor) {
        if (event instanceof Event.Check) {
            events.emit(event);
        } else {
            events.log().emit(event);
        }
        supervisor.accept(new CourierReply.Progress(event));
    }

    /** This event tells the operator that the other containers have connected, and that a delivery event will follow. */
    private void onConnected() {
        hasWork = true;
        events.log().emit(Event.Lifecycle.AGENTS_TURN);
    }

    private void answer(SupervisorConnection supervisor, CourierReply reply) {
        if (reply instanceof CourierReply.Again) {
            events.log().emit(Event.Lifecycle.AGENTS_TURN);
        }
        supervisor.reply(reply);
    }

    /** Kept work is delivered as if its agent had just succeeded. */
    private AgentResult resultOf(CourierPlan.FromKeptWork fromKeptWork) throws RunFailure, IOException {
        onConnected();
        String summary = fromKeptWork.archivedRun() == null
                ? summaryInSecret(fromKeptWork)
                : WorkDownload.into(paths.downloadedWork(), archive).summary();
        WorkLine commits = fromKeptWork.withoutEdits() == null
                ? null
                : WorkLine.bundled("the commits", fromKeptWork.withoutEdits());
        return new AgentResult(
                0,
                summary,
                Submission.ofCommitsAndEdits(
                        new FoundWork(commits, WorkLine.bundled("the kept work", fromKeptWork.commit()), List.of())),
                fromKeptWork.costUsd(),
                AgentReply.NONE);
    }

    private String summaryInSecret(CourierPlan.FromKeptWork fromKeptWork) throws RunFailure, IOException {
        if (!Files.exists(paths.kept().resolve(KeptFile.BUNDLE.key()))) {
            throw new RunFailure("the Secret " + fromKeptWork.secret()
                    + " that held the kept work no longer exists; retry the run instead");
        }
        return new String(Files.readAllBytes(paths.kept().resolve(KeptFile.SUMMARY.key())), UTF_8);
    }
}
