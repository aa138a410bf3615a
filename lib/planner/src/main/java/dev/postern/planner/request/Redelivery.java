package dev.postern.planner.request;

import dev.postern.crds.Reason;
import dev.postern.crds.agent.Agent;
import dev.postern.crds.agent.AgentSpec;
import dev.postern.crds.agent.AgentStatus;
import dev.postern.crds.agent.DeliveryStatus;
import dev.postern.planner.field.BrokerParameters;
import dev.postern.planner.field.OptionalText;
import dev.postern.planner.problem.Problem;
import dev.postern.planner.problem.Rejection;
import dev.postern.protocol.plan.CourierPlan;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An earlier Agent's kept work, to be delivered without a model. */
public record Redelivery(Agent original, CourierPlan.FromKeptWork work) {
    /** @param approvedCommit null to deliver whichever commit the Agent has kept */
    static Redelivery of(Agent original, String recipe, @Nullable String approvedCommit) throws Rejection {
        String name = original.getMetadata().getName();
        if (original.getSpec().redeliver() != null) {
            // Only the first Agent knows the branch and the parameters.
            throw new Rejection(
                    Reason.NO_KEPT_WORK,
                    "redeliver",
                    "the Agent " + name + " is a redelivery itself: set redeliver to "
                            + original.getSpec().redeliver());
        }
        DeliveryStatus delivery = original.getStatus().delivery();
        DeliveryStatus.Undelivered work = delivery == null ? null : delivery.undelivered();
        if (work == null || !work.kept() || work.start() == null || work.commit() == null) {
            String cause = work == null || work.reason() == null ? "" : ": " + work.reason();
            throw new Rejection(Reason.NO_KEPT_WORK, "redeliver", "the Agent " + name + " has no kept work" + cause);
        }
        if (!recipe.equals(work.recipe())) {
            throw new Rejection(
                    Reason.OTHER_RECIPE,
                    "redeliver",
                    "the work of " + name + " was made with the recipe " + work.recipe() + ", not " + recipe
                            + ": set stationRef to a Station of " + work.recipe());
        }
        if (approvedCommit != null && !approvedCommit.equals(work.commit())) {
            throw new Rejection(
                    Reason.OTHER_COMMIT,
                    "redeliver",
                    "the approval is for the commit " + Problem.quoted(approvedCommit) + ", but the work of " + name
                            + " ends in " + work.commit() + ": read that work, and approve it");
        }
        List<String> omissions = Stream.concat(
                        Stream.ofNullable(work.reason()),
                        work.others().stream()
                                .filter(other -> !Objects.equals(other.commit(), work.commit()))
                                .map(DeliveryStatus.OtherWork::name))
                .toList();
        return new Redelivery(
                original,
                new CourierPlan.FromKeptWork(
                        work.secret(),
                        work.archived() ? original.getMetadata().getUid() : null,
                        work.start(),
                        work.commit(),
                        // Held work is published as it was shown, or not at all.
                        original.getStatus().hasHeldWork() ? null : work.withoutEdits(),
                        omissions,
                        Optional.ofNullable(original.getStatus().usage())
                                .map(AgentStatus.Usage::costUsd)
                                .orElse(null)));
    }

    /**
     * The new Agent inherits each field that it leaves out, so the work goes to the same branch and no second pull request
     * opens.
     */
    AgentSpec inheritInto(AgentSpec own) {
        AgentSpec earlier = Continuation.specOf(original);
        String branch = OptionalText.of(own.branch())
                .or(() -> OptionalText.of(original.getStatus().branch()))
                .or(() -> OptionalText.of(earlier.branch()))
                .orElseGet(
                        () -> RunRequest.defaultBranchOf(original.getMetadata().getName()));
        return own.with()
                .parameters(Continuation.merged(BrokerParameters.removedFrom(earlier.parameters()), own.parameters()))
                .repo(OptionalText.of(own.repo()).orElse(earlier.repo()))
                .branch(branch)
                .targetRepo(OptionalText.of(own.targetRepo()).orElse(earlier.targetRepo()))
                .continueBranch(null)
                .build();
    }
}
