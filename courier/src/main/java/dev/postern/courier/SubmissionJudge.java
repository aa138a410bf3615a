package dev.postern.courier;

import static java.util.Objects.requireNonNull;

import dev.postern.common.secrets.SecretMasker;
import dev.postern.courier.commits.CommitFinisher;
import dev.postern.protocol.event.Event;
import dev.postern.protocol.message.AgentResult;
import dev.postern.protocol.plan.CourierPlan;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Gives each submission its verdict: first the policy's, and then the verifier's. */
final class SubmissionJudge {
    private final CourierPlan plan;
    private final WorkKeeper keeper;
    private final CommitFinisher finisher;
    private final @Nullable VerifierConnection verifier;
    private final SecretMasker masker;
    private final Consumer<Event> progress;

    /** A round that changes nothing gets the verdict that its work already has. */
    private final Map<String, Verdict.Approved> checkedContents = new HashMap<>();

    SubmissionJudge(
            CourierPlan plan,
            WorkKeeper keeper,
            CommitFinisher finisher,
            @Nullable VerifierConnection verifier,
            SecretMasker masker,
            Consumer<Event> progress) {
        this.plan = plan;
        this.keeper = keeper;
        this.finisher = finisher;
        this.verifier = verifier;
        this.masker = masker;
        this.progress = progress;
    }

    /** Returns the last event of the setup if it failed on the base. */
    Optional<Event.Check> prepareVerifier() throws VerifierConnection.Failure {
        return verifier == null ? Optional.empty() : verifier.prepare(this::publish);
    }

    Verdict judge(AgentResult result, int round) {
        progress.accept(Event.Lifecycle.running(Event.Lifecycle.Step.CHECK));
        Verdict verdict = new PolicyReview(plan, keeper.approver(finisher), masker).review(result);
        if (verifier == null || !(verdict instanceof Verdict.Approved approved)) {
            return verdict;
        }

        Verdict.Approved earlier = checkedContents.get(approved.change().content());
        if (earlier != null) {
            return approved.checked(requireNonNull(earlier.checkedCommit()), earlier.checks());
        }
        try {
            String commit = approved.change().change().commit();
            Verdict.Approved checked = approved.checked(commit, verifier.verify(round, commit, this::publish));
            checkedContents.put(approved.change().content(), checked);
            return checked;
        } catch (VerifierConnection.Failure e) {
            return new Verdict.Ended(DeliveryFailures.toEvent(e, masker));
        }
    }

    private Event.Check publish(Event.Check event) {
        Event.Check redacted = new Event.Check(
                event.round(),
                event.name(),
                event.status(),
                event.seconds(),
                redact(event.reason()),
                redact(event.firstError()),
                redact(event.output()));
        progress.accept(redacted);
        return redacted;
    }

    private @Nullable String redact(@Nullable String text) {
        return text == null ? null : keeper.redact(text);
    }
}
