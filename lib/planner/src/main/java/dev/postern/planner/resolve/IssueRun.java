package dev.postern.planner.resolve;

import dev.postern.common.net.NetworkSettings;
import dev.postern.crds.Agent;
import dev.postern.crds.Api;
import dev.postern.crds.DeliverySpec;
import dev.postern.crds.Reason;
import dev.postern.planner.Refusal;
import dev.postern.planner.plan.CourierPlans;
import dev.postern.planner.plan.ForgeTarget;
import dev.postern.planner.plan.RepoPlans;
import dev.postern.protocol.plan.CourierPlan;
import java.util.List;
import java.util.Optional;

/** What is particular to an Agent that a spawner made for an issue. */
public final class IssueRun {
    /** The issue's number. The pull request closes it, and the agent must report a result. */
    public static final String ANNOTATION = Api.GROUP + "/issue";

    /** The parameter that follows the prompt, so that a recipe needs no placeholder for it. */
    public static final String FOLLOW_UP = "follow_up";

    /** What a spawner gives to every run for an issue. */
    public static final List<String> PARAMETERS =
            List.of("issue_number", "issue_title", "issue_body", "issue_url", "repo");

    private IssueRun() {}

    /** This run as a spawner would start it for an issue. */
    public static RunRequest sample(RunRequest run) {
        RunRequest sample = run.withSamples(PARAMETERS);
        sample.agent().getMetadata().getAnnotations().put(ANNOTATION, "1");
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
    public static Optional<String> number(RunRequest run) {
        Agent agent = run.redelivery() == null ? run.agent() : run.redelivery().original();
        return Optional.ofNullable(agent.getMetadata().getAnnotations().get(ANNOTATION))
                .filter(number -> number.matches("\\d+"));
    }

    public static Optional<String> followUp(RunRequest run) {
        return number(run).map(_ -> run.spec().parameters().get(FOLLOW_UP));
    }
}
