package dev.postern.courier;

import static java.util.Objects.requireNonNull;

import dev.postern.courier.publish.PushCancellation;
import dev.postern.protocol.event.Event;
import dev.postern.protocol.message.AgentResult;
import dev.postern.protocol.message.CourierReply;
import dev.postern.protocol.message.WorkLine;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Decides after each submission whether the work is published, goes back to the agent, or ends the run. The supervisor only
 * follows these decisions, so the agent cannot skip a step.
 */
final class Rounds {
    private final WorkKeeper keeper;
    private final SubmissionJudge judge;
    private final Conclusion conclusion;
    private final PushCancellation cancellation;
    private final Consumer<CourierReply> supervisor;
    private final int maxRounds;
    private final Set<List<String>> refusals = new HashSet<>();
    private int round;
    private List<Event.Check> lastChecks = List.of();

    /** The last submission that went back to the agent. */
    private @Nullable Judged returned;

    private VerifierConnection.@Nullable Failure verifierFailure;

    private record Judged(AgentResult result, Verdict verdict) {}

    Rounds(
            WorkKeeper keeper,
            SubmissionJudge judge,
            Conclusion conclusion,
            PushCancellation cancellation,
            Consumer<CourierReply> supervisor,
            int maxRounds) {
        this.keeper = keeper;
        this.judge = judge;
        this.conclusion = conclusion;
        this.cancellation = cancellation;
        this.supervisor = supervisor;
        this.maxRounds = maxRounds;
    }

    void prepareVerifier() {
        try {
            supervisor.accept(judge.prepareVerifier()
                    .<CourierReply>map(
                            setup -> new CourierReply.SetupFailed("in the verifier, " + setup.failureWithError()))
                    .orElse(new CourierReply.Done()));
        } catch (VerifierConnection.Failure e) {
            verifierFailure = e;
            supervisor.accept(new CourierReply.VerifierFailed(e.explanation()));
        }
    }

    /** Returns the run's result, or empty if the agent gets another round. */
    Optional<Event.Delivery> submit(AgentResult result) throws IOException {
        keeper.keep(result);
        if (result.exitCode() != 0) {
            Event.Delivery event = Event.Delivery.skipped("the agent exited with code " + result.exitCode());
            return Optional.of(end(new Judged(result, new Verdict.Ended(event)), ""));
        }
        round++;
        Judged judged = new Judged(
                result,
                cancellation
                        .unlessCancelled(() -> judge.judge(result, round))
                        .orElse(new Verdict.Ended(PushCancellation.stopped())));
        if (judged.verdict() instanceof Verdict.Approved approved) {
            lastChecks = approved.checks();
        }
        Optional<CourierReply.Again> again = again(judged.verdict());
        boolean repeats = again.isPresent() && repeatsEarlierRound(judged);
        if (again.isPresent() && !repeats && round < maxRounds) {
            returned = judged;
            supervisor.accept(again.get());
            return Optional.empty();
        }
        supervisor.accept(new CourierReply.Done());
        if (returned != null && judged.verdict() instanceof Verdict.Ended(Event.Delivery event) && event.succeeded()) {
            Event.Delivery failure =
                    Conclusion.failureOf(returned.verdict(), "in round " + round + ", the agent withdrew its work");
            return Optional.of(end(new Judged(result, new Verdict.Ended(failure)), ""));
        }
        return Optional.of(end(
                judged,
                repeats
                        ? "round " + round + " changed nothing"
                        : round > 1 ? "that was the last of " + round + " rounds" : ""));
    }

    /** The agent cannot take the round that it was offered, so the last verdict stands. */
    Event.Delivery endEarly(String reason) throws IOException {
        return end(requireNonNull(returned), "there was no further round, since " + reason);
    }

    Event.Delivery endWithoutAgent() {
        return verifierFailure == null
                ? Event.Delivery.skipped("the agent did not start")
                : DeliveryFailures.toEvent(verifierFailure, conclusion.masker());
    }

    /** Returns the outcome together with the work that the supervisor had handed over until then. */
    Event.Delivery endWithoutSupervisor(Event.Delivery outcome) throws IOException {
        keeper.keepLastCheckpoint();
        return withRounds(keeper.withKept(outcome));
    }

    private static Optional<CourierReply.Again> again(Verdict verdict) {
        return switch (verdict) {
            case Verdict.Refused refused -> Optional.of(new CourierReply.Refused(refused.feedback()));
            case Verdict.Approved approved
            when !approved.failed().isEmpty() -> Optional.of(new CourierReply.ChecksFailed(approved.failed()));
            case Verdict.Approved _, Verdict.Ended _ -> Optional.empty();
        };
    }

    private boolean repeatsEarlierRound(Judged judged) {
        String tip = judged.result().submission().toDeliver().map(WorkLine::tip).orElse("");
        return switch (judged.verdict()) {
            case Verdict.Refused refused -> !refusals.add(List.of(tip, refused.feedback()));
            case Verdict.Approved approved -> approved.checks().stream().anyMatch(check -> check.round() < round);
            case Verdict.Ended _ -> false;
        };
    }

    private Event.Delivery end(Judged judged, String why) throws IOException {
        return withRounds(conclusion.conclude(judged.result(), judged.verdict(), round, why));
    }

    private Event.Delivery withRounds(Event.Delivery event) {
        return event.withRounds(
                round, lastChecks.stream().map(Event.Check::result).toList());
    }
}
