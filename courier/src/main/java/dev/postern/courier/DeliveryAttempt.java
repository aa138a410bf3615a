package dev.postern.courier;

import dev.postern.common.RunFailure;
import dev.postern.common.process.TimeLimit;
import dev.postern.common.secrets.SecretMasker;
import dev.postern.common.text.Text;
import dev.postern.courier.policy.PolicyViolation;
import dev.postern.courier.publish.ApprovedChange;
import dev.postern.courier.publish.Publisher;
import dev.postern.forge.http.TransientFailure;
import dev.postern.forge.http.Unauthorized;
import dev.postern.protocol.event.Event;
import dev.postern.protocol.message.AgentResult;
import dev.postern.protocol.message.Checkout;
import dev.postern.protocol.message.WorkLine;
import dev.postern.protocol.plan.CourierPlan;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Has the agent's work approved and published, and turns the outcome or the failure into a delivery event. */
record DeliveryAttempt(
        CourierPlan plan, Checkout checkout, ChangeApprover approver, Publisher publisher, SecretMasker masker) {
    Event.Delivery deliver(AgentResult result) {
        if (result.exitCode() != 0) {
            return Event.Delivery.skipped("the agent exited with code " + result.exitCode());
        }
        if (result.submission().obstacle() != null) {
            return Event.Delivery.failed(
                    Event.Delivery.Cause.REFUSED,
                    masker.apply(result.submission().obstacle()));
        }
        try {
            return deliverWithFallback(result, Instant.now().plusSeconds(plan.timeoutSeconds()));
        } catch (RunFailure e) {
            Event.Delivery.Cause cause = switch (e) {
                case PolicyViolation _ -> Event.Delivery.Cause.POLICY;
                case Unauthorized _ -> Event.Delivery.Cause.CREDENTIAL;
                case TransientFailure _ -> Event.Delivery.Cause.UNAVAILABLE;
                default -> Event.Delivery.Cause.REFUSED;
            };
            return Event.Delivery.failed(cause, masker.apply(e.explanation()));
        }
    }

    /**
     * If the policy refuses a redelivery, this falls back to the agent's own commits. Nobody chose to commit the kept
     * edits, so they must not block those commits.
     */
    private Event.Delivery deliverWithFallback(AgentResult result, Instant deadline) throws RunFailure {
        List<String> omissions = plan.source() instanceof CourierPlan.FromKeptWork fromKeptWork
                ? fromKeptWork.omissions()
                : result.submission().remainder().lines().stream()
                        .map(WorkLine::name)
                        .map(masker::apply)
                        .toList();
        try {
            return deliver(result.submission().toDeliver(), result, omissions, deadline);
        } catch (PolicyViolation violation) {
            WorkLine commits = result.work().commits();
            if (!isRedelivery() || commits == null) {
                throw violation;
            }
            String leftOut = masker.apply("the uncommitted edits were left out: " + violation.explanation());
            Event.Delivery event = deliver(
                    Optional.of(commits),
                    result,
                    Stream.concat(Stream.of(leftOut), omissions.stream()).toList(),
                    deadline);
            if (event.url() == null) {
                throw violation;
            }
            return event.withReason(leftOut);
        }
    }

    private Event.Delivery deliver(
            Optional<WorkLine> line, AgentResult result, List<String> omissions, Instant deadline) throws RunFailure {
        Optional<ApprovedChange> approved = line.isEmpty()
                ? Optional.empty()
                : TimeLimit.call(
                        Duration.between(Instant.now(), deadline),
                        "checking the commits",
                        () -> approver.approve(line.get(), result, omissions));
        if (approved.isEmpty()) {
            return omissions.isEmpty()
                    ? Event.Delivery.noNewCommits()
                    : Event.Delivery.skipped(
                            "the agent made no commit to deliver, but left " + Text.shortList(omissions)
                                    + "; inspect the kept work with kubectl agent diff, and redeliver it if you want it");
        }
        Event.Delivery event = publisher.publish(approved.get(), checkout.url(), deadline);
        return omissions.isEmpty() || event.url() == null
                ? event
                : event.withReason((isRedelivery()
                                ? "the pull request differs from the agent's work: "
                                : "not in the pull request: ")
                        + Text.shortList(omissions)
                        + (event.reason() == null ? "" : "; " + event.reason()));
    }

    private boolean isRedelivery() {
        return plan.source() instanceof CourierPlan.FromKeptWork;
    }
}
