package dev.postern.supervisor;

import static java.util.Objects.requireNonNull;

import dev.postern.agents.spi.AgentOutcome;
import dev.postern.common.RunFailure;
import dev.postern.common.process.TimeLimit;
import dev.postern.protocol.event.AgentReply;
import dev.postern.protocol.event.Event;
import dev.postern.protocol.message.AgentResult;
import dev.postern.protocol.message.Checkout;
import dev.postern.protocol.message.CourierMessage;
import dev.postern.protocol.message.CourierReply;
import dev.postern.protocol.message.FoundWork;
import dev.postern.protocol.message.InitResult;
import dev.postern.protocol.message.Submission;
import dev.postern.protocol.message.WorkLine;
import dev.postern.protocol.plan.AgentPlan;
import dev.postern.supervisor.connection.CourierConnection;
import dev.postern.supervisor.workspace.Checkpoints;
import dev.postern.supervisor.workspace.DeliveredClone;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Runs the agent and submits its work, until the courier offers no further round. */
final class Rounds {
    private final AgentPlan plan;
    private final AgentPlan.Delivery delivery;
    private final RunServices services;
    private final AgentRunner agent;
    private final Setup setup;
    private final DeliveredClone clone;
    private final CourierConnection courier;

    /** The work of the round before. */
    private FoundWork submitted = FoundWork.NONE;

    private boolean isCloneReadable = true;

    /** @param unsent the last message for the courier, if it needs no answer and so has not been sent */
    record End(AgentOutcome outcome, @Nullable CourierMessage unsent) {}

    Rounds(AgentPlan plan, RunServices services, AgentRunner agent, DeliveredClone clone, CourierConnection courier) {
        this.plan = plan;
        this.delivery = requireNonNull(plan.delivery());
        this.services = services;
        this.agent = agent;
        this.setup = new Setup(services, agent);
        this.clone = clone;
        this.courier = courier;
    }

    End run(InitResult initResult) throws RunFailure, IOException {
        InitResult.BaseMerge merge = initResult.merge();
        if (merge != null && merge.unneeded()) {
            return new End(AgentOutcome.succeeded(""), new AgentResult(0, "", Submission.ofCommits(FoundWork.NONE)));
        }
        AgentInstructions.BranchState branch = new AgentInstructions.BranchState(
                initResult.earlierSummary(),
                prepare(requireNonNull(initResult.checkout()), merge != null).orElse(null));
        String feedback = "";
        AgentReply reply = AgentReply.NONE;
        for (int round = 1; ; round++) {
            Checkpoints checkpoints = Checkpoints.start(clone, courier.channel());
            AgentOutcome outcome = round == 1
                    ? agent.runFirstRound(branch, initResult.promptNotes())
                    : agent.runLaterRound(round, feedback);
            reply = reply.updatedBy(agent.replyIn(outcome));
            AgentResult result = new AgentResult(
                    outcome.exitCode(), outcome.summary(), findWork(checkpoints, outcome), agent.costUsd(), reply);
            // The verifier needs the gateway, which ends with this container, so a run that has one always waits for
            // the answer.
            if (outcome.failure() != null || (round == delivery.maxRounds() && !delivery.isVerified())) {
                return new End(outcome, result);
            }
            Optional<CourierReply.Again> again = courier.submit(result);
            if (again.isEmpty() || declinesAnotherRound()) {
                return new End(outcome, null);
            }
            submitted = result.work();
            if (again.get() instanceof CourierReply.Refused) {
                clone.markRefused(submitted);
            }
            Feedback next = new Feedback(
                    again.get(),
                    result.submission(),
                    agent.canCommit(),
                    plan.cli().tools().shell());
            services.events().emit(new Event.Round(round + 1, delivery.maxRounds(), next.reason()));
            feedback = next.text(round + 1, delivery.maxRounds());
        }
    }

    /**
     * The two containers share the loopback interface and the sidecars, so their setups run one after the other. If the setup works on
     * the base, but not on the branch that the run continues, the agent can mend that, and this returns the failure.
     */
    private Optional<String> prepare(Checkout checkout, boolean merging) throws RunFailure, IOException {
        Optional<String> onBase =
                delivery.isVerified() ? courier.prepareVerifier().map(agent::withNetworkAdvice) : Optional.empty();
        boolean startsOnBase = checkout.start().equals(checkout.baseTip());
        Setup.Failure.throwIf(onBase.filter(_ -> startsOnBase));
        Optional<String> onStart = Optional.empty();
        if (plan.setup() != null) {
            onStart = setup.run(plan.setup());
            // The markers of a conflict can break any setup.
            boolean isBranchAtFault = merging
                    || (delivery.isVerified()
                            && onBase.isEmpty()
                            && !startsOnBase
                            && clone.continues(checkout.branch()));
            Setup.Failure.throwIf(onStart.filter(_ -> !isBranchAtFault));
            clone.afterSetup();
        }
        clone.warmUp();
        return onStart;
    }

    private boolean declinesAnotherRound() throws IOException {
        Optional<String> reason = Optional.ofNullable(services.interruption().getNow(null))
                .map(AgentOutcome::failure)
                .or(() -> isCloneReadable ? Optional.empty() : Optional.of("the clone cannot be read"));
        if (reason.isPresent()) {
            courier.channel().send(new CourierMessage.NoMoreRounds(reason.get()));
        }
        return reason.isPresent();
    }

    /** The commits go first, since searching a large working tree can outlast the pod's grace period. */
    private Submission findWork(Checkpoints checkpoints, AgentOutcome outcome) {
        FoundWork known = checkpoints.stop();
        boolean deliverEdits = delivery.commitChanges() || !agent.canCommit();
        try {
            clone.restore();
            known = checkpoints.sendLast();
            Duration time = AgentPlan.BUNDLING_TIMEOUT.minus(Checkpoints.TIME_LIMIT.multipliedBy(2));
            return TimeLimit.call(time, "bundling the agent's work", () -> {
                setup.revealChangedFiles();
                clone.deleteEmptiedConflicts();
                if (!plan.cli().tools().shell()) {
                    clone.deleteEmptiedFiles(submitted);
                }
                return clone.finish(
                        outcome.exitCode() == 0,
                        deliverEdits,
                        time.multipliedBy(2).dividedBy(3));
            });
        } catch (RunFailure | IOException e) {
            isCloneReadable = false;
            WorkLine rest = WorkLine.withoutBundle("the work since the last checkpoint", RunFailure.describe(e));
            return Submission.ofCommits(known.withEdits(rest)).withObstacle(rest.problem());
        }
    }
}
