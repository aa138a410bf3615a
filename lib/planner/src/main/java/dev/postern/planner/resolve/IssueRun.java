package dev.postern.planner.resolve;

import dev.postern.common.net.NetworkSettings;
import dev.postern.crds.Agent;
import dev.postern.crds.AgentSource;
import dev.postern.crds.DeliverySpec;
import dev.postern.crds.Reason;
import dev.postern.planner.plan.CourierPlans;
import dev.postern.planner.plan.ForgeTarget;
import dev.postern.planner.plan.RepoPlans;
import dev.postern.planner.problem.Refusal;
import dev.postern.protocol.plan.CourierPlan;
import java.util.List;
import java.util.Optional;

/** What is particular to an Agent that a spawner made for an issue. */
public final class IssueRun {
    private IssueRun() {}

    /** This run as a spawner would start it for an issue. */
    public static RunRequest sample(RunRequest run) {
        RunRequest sample = run.withSamples(List.of());
        AgentSource.Issue.SAMPLE.writeTo(sample.agent());
        return sample;
    }

    /** Where a recipe's issues are. It refuses a recipe that needs a parameter which no issue would bring. */
    public static ForgeTarget target(RunRequest run) throws Refusal {
        DeliverySpec delivery = run.recipe().delivery();
        if (delivery == null) {
            throw new Refusal(Reason.NO_DELIVERY, "issues", "issues needs a recipe with delivery");
        }
        CourierPlan plan = CourierPlans.plan(run, delivery, RepoPlans.clones(run), NetworkSettings.DIRECT);
        Placeholders.checkFilled(sample(run));
        return ForgeTarget.of(plan);
    }

    /** A redelivery is for the issue that its original was for. */
    public static Optional<AgentSource.Issue> issue(RunRequest run) {
        Agent agent = run.redelivery() == null ? run.agent() : run.redelivery().original();
        return AgentSource.of(agent.getMetadata(), run.spec().parameters()) instanceof AgentSource.Issue issue
                ? Optional.of(issue)
                : Optional.empty();
    }
}
