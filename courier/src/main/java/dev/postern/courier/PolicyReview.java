package dev.postern.courier;

import static java.util.Objects.requireNonNull;

import dev.postern.common.RunFailure;
import dev.postern.common.process.TimeLimit;
import dev.postern.common.secrets.SecretMasker;
import dev.postern.common.text.Text;
import dev.postern.courier.policy.PolicyViolation;
import dev.postern.courier.publish.ApprovedChange;
import dev.postern.protocol.event.Event;
import dev.postern.protocol.message.AgentResult;
import dev.postern.protocol.message.WorkLine;
import dev.postern.protocol.plan.CourierPlan;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Has one submission checked against the policy, and turns the outcome or the failure into a verdict. */
record PolicyReview(CourierPlan plan, ChangeApprover approver, SecretMasker masker) {
    Verdict review(AgentResult result) {
        if (result.submission().obstacle() != null) {
            return refused(new RunFailure(result.submission().obstacle()));
        }
        try {
            return TimeLimit.call(Duration.ofSeconds(plan.timeoutSeconds()), "checking the commits", () -> {
                try {
                    return reviewWithFallback(result);
                } catch (RunFailure e) {
                    return refused(e);
                }
            });
        } catch (RunFailure e) {
            return new Verdict.Ended(DeliveryFailures.toEvent(e, masker));
        }
    }

    private Verdict refused(RunFailure failure) {
        Event.Delivery event = DeliveryFailures.toEvent(failure, masker);
        return failure instanceof PolicyViolation violation && !violation.isOfTheAgent()
                ? new Verdict.Ended(event)
                : new Verdict.Refused(event, requireNonNull(event.reason()));
    }

    /**
     * If the policy refuses a redelivery, this falls back to the agent's own commits. Nobody chose to commit the kept
     * edits, so they must not block those commits.
     */
    private Verdict reviewWithFallback(AgentResult result) throws RunFailure, IOException {
        List<String> omissions = plan.source() instanceof CourierPlan.FromKeptWork fromKeptWork
                ? fromKeptWork.omissions()
                : result.submission().remainder().lines().stream()
                        .map(WorkLine::name)
                        .map(masker::apply)
                        .toList();
        try {
            return review(result.submission().toDeliver(), result, omissions);
        } catch (PolicyViolation violation) {
            WorkLine commits = result.work().commits();
            if (!isRedelivery() || commits == null) {
                throw violation;
            }
            String leftOut = masker.apply("the uncommitted edits were left out: " + violation.explanation());
            ApprovedChange change = approver.approve(
                            commits,
                            result,
                            Stream.concat(Stream.of(leftOut), omissions.stream())
                                    .toList())
                    .orElseThrow(() -> violation);
            return new Verdict.Approved(change, leftOut, null, List.of());
        }
    }

    private Verdict review(Optional<WorkLine> line, AgentResult result, List<String> omissions)
            throws RunFailure, IOException {
        Optional<ApprovedChange> approved =
                line.isEmpty() ? Optional.empty() : approver.approve(line.get(), result, omissions);
        if (approved.isPresent()) {
            String lead =
                    isRedelivery() ? "the pull request differs from the agent's work: " : "not in the pull request: ";
            return new Verdict.Approved(
                    approved.get(), omissions.isEmpty() ? null : lead + Text.shortList(omissions), null, List.of());
        }
        if (omissions.isEmpty()) {
            return new Verdict.Ended(Event.Delivery.noNewCommits());
        }
        String problem = "the agent made no commit to deliver, but left " + Text.shortList(omissions);
        return new Verdict.Refused(
                Event.Delivery.skipped(
                        problem + "; inspect the kept work with kubectl agent diff, and redeliver it if you want it"),
                problem + "; only what is committed on the run's branch is delivered");
    }

    private boolean isRedelivery() {
        return plan.source() instanceof CourierPlan.FromKeptWork;
    }
}
