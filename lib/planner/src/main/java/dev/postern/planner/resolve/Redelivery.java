package dev.postern.planner.resolve;

import dev.postern.crds.Agent;
import dev.postern.crds.AgentSpec;
import dev.postern.crds.DeliveryStatus;
import dev.postern.crds.Reason;
import dev.postern.planner.plan.RepoPlans;
import dev.postern.planner.problem.Refusal;
import dev.postern.protocol.plan.CourierPlan;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** An earlier Agent's kept work, to be delivered without a model. */
public record Redelivery(Agent original, CourierPlan.Kept work) {
    public static Redelivery of(Agent original, String recipe) throws Refusal {
        String name = original.getMetadata().getName();
        if (original.getSpec().redeliver() != null) {
            // Only the first Agent knows the branch and the parameters.
            throw new Refusal(
                    Reason.NO_KEPT_WORK,
                    "redeliver",
                    "the Agent " + name + " is a redelivery itself: name "
                            + original.getSpec().redeliver());
        }
        DeliveryStatus delivery = original.getStatus().delivery();
        DeliveryStatus.Undelivered work = delivery == null ? null : delivery.undelivered();
        if (work == null || work.secret() == null || work.start() == null || work.commit() == null) {
            throw new Refusal(
                    Reason.NO_KEPT_WORK,
                    "redeliver",
                    "the Agent " + name + " has no kept work" + (work == null ? "" : ": " + work.reason()));
        }
        if (!recipe.equals(work.recipe())) {
            throw new Refusal(
                    Reason.OTHER_RECIPE,
                    "redeliver",
                    "the work of " + name + " was made with the recipe " + work.recipe() + ", not " + recipe);
        }
        List<String> omissions = Stream.concat(
                        Stream.ofNullable(work.reason()),
                        work.others().stream()
                                .filter(other -> !Objects.equals(other.commit(), work.commit()))
                                .map(DeliveryStatus.OtherWork::name))
                .toList();
        return new Redelivery(
                original,
                new CourierPlan.Kept(work.secret(), work.start(), work.commit(), work.withoutEdits(), omissions));
    }

    /**
     * What the new Agent leaves out is as it was, so the work goes to the same branch and no second pull request
     * opens. A broker's credential belongs to its own run, and is not passed on.
     */
    AgentSpec over(AgentSpec own) {
        AgentSpec earlier = original.getSpec();
        Map<String, String> parameters = new HashMap<>(earlier.parameters());
        parameters.keySet().removeIf(name -> name.startsWith(RepoPlans.BROKER_CREDENTIAL));
        parameters.putAll(own.parameters());
        String branch = RunRequest.given(own.branch())
                .or(() -> RunRequest.given(original.getStatus().branch()))
                .or(() -> RunRequest.given(earlier.branch()))
                .orElse("agent/" + original.getMetadata().getName());
        return new AgentSpec(
                own.stationRef(),
                parameters,
                own.taskId(),
                branch,
                RunRequest.given(own.targetRepo()).orElse(earlier.targetRepo()),
                own.model(),
                own.redeliver(),
                null,
                own.cancel());
    }
}
