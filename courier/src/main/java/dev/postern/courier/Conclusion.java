package dev.postern.courier;

import static java.util.stream.Collectors.joining;

import dev.postern.common.RunFailure;
import dev.postern.common.secrets.SecretMasker;
import dev.postern.common.text.Text;
import dev.postern.courier.bundle.KeptWorkPacker;
import dev.postern.courier.description.RunResults;
import dev.postern.courier.publish.ApprovedChange;
import dev.postern.courier.publish.Publisher;
import dev.postern.courier.publish.PushCancellation;
import dev.postern.protocol.event.Event;
import dev.postern.protocol.message.AgentResult;
import dev.postern.protocol.message.Checkout;
import dev.postern.protocol.plan.CourierPlan;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.eclipse.jgit.lib.ObjectId;
import org.jspecify.annotations.Nullable;

/** Carries out the last round's verdict: it publishes or holds the work, or reports why not, and says what was kept. */
record Conclusion(
        CourierPlan plan,
        Checkout checkout,
        WorkKeeper keeper,
        Publisher publisher,
        PushCancellation cancellation,
        SecretMasker masker) {
    /** @param why the reason that no further round followed; may be empty */
    Event.Delivery conclude(AgentResult result, Verdict verdict, int rounds, String why) throws IOException {
        boolean mayBeDraft = plan.verifier() != null && plan.verifier().draftOnFailure();
        Event.Delivery event = verdict instanceof Verdict.Approved approved
                        && (approved.failed().isEmpty() || mayBeDraft)
                ? publishOrHold(result, approved, rounds, why)
                : failureOf(verdict, why);
        return (event.code() == Event.Delivery.Code.NO_NEW_COMMITS ? event : keeper.withKept(event))
                .withUncommittedFiles(result.submission().uncommittedFiles());
    }

    static Event.Delivery failureOf(Verdict verdict, String why) {
        return switch (verdict) {
            case Verdict.Ended ended -> ended.event();
            case Verdict.Refused refused ->
                refused.event().withReason(joined(refused.event().reason(), why));
            case Verdict.Approved approved ->
                Event.Delivery.failed(Event.Delivery.Cause.CHECKS, joined(describe(approved.failed()), why));
        };
    }

    private Event.Delivery publishOrHold(AgentResult result, Verdict.Approved approved, int rounds, String why)
            throws IOException {
        if (!plan.hold()) {
            return publish(result, approved, rounds, why);
        }
        keeper.hold(result);
        ApprovedChange change = approved.change();
        return withNotes(
                Event.Delivery.held(
                        change.change().withCommit(change.range().tip().name())),
                approved,
                why);
    }

    private Event.Delivery publish(AgentResult result, Verdict.Approved approved, int rounds, String why)
            throws IOException {
        RunResults results = new RunResults(rounds, approved.checkedCommit(), approved.checks(), result.costUsd());
        Event.Delivery event = cancellation.runUnlessCancelled(() -> {
            try {
                return publisher.publish(
                        approved.change(),
                        results,
                        checkout.url(),
                        Instant.now().plusSeconds(plan.timeoutSeconds()));
            } catch (RunFailure e) {
                return DeliveryFailures.toEvent(e, masker);
            }
        });
        if (event.change() == null) {
            return event;
        }
        keeper.keepRemainder(
                result,
                new KeptWorkPacker.Pushed(
                        approved.change().range().tip().copy(),
                        ObjectId.fromString(event.change().commit()),
                        !plan.commits().signWithApp()));
        return withNotes(event, approved, why);
    }

    private static Event.Delivery withNotes(Event.Delivery event, Verdict.Approved approved, String why) {
        String notes = joined(
                approved.failed().isEmpty() ? null : joined("it is a draft, since " + describe(approved.failed()), why),
                approved.note(),
                event.reason());
        return notes.isEmpty() ? event : event.withReason(notes);
    }

    private static String describe(List<Event.Check> failed) {
        return failed.size() == 1
                ? Text.truncate(failed.getFirst().failureWithError(), 300)
                : Text.shortList(failed.stream().map(Event.Check::failure).toList());
    }

    private static String joined(@Nullable String... parts) {
        return Stream.of(parts).filter(part -> part != null && !part.isEmpty()).collect(joining("; "));
    }
}
