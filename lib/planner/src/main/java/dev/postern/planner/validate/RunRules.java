package dev.postern.planner.validate;

import dev.postern.crds.Reason;
import dev.postern.crds.agent.AgentSpec;
import dev.postern.crds.definition.DeliverySpec;
import dev.postern.planner.field.GitNames;
import dev.postern.planner.field.OptionalText;
import dev.postern.planner.problem.Problem;
import dev.postern.planner.problem.Problems;
import dev.postern.planner.request.RunRequest;
import dev.postern.planner.resolve.Placeholders;
import dev.postern.planner.run.ResolvedRun;
import java.util.Optional;

/** The rules for what an Agent adds to its recipe. */
public final class RunRules {
    private static final String BRANCH = "branch";

    private RunRules() {}

    public static void check(RunRequest request, ResolvedRun run, Problems problems) {
        AgentSpec spec = request.spec();
        DeliverySpec delivery = request.recipe().delivery();
        if (delivery != null) {
            checkBranch(request.branch(), delivery.pullRequest().base()).ifPresent(problems::add);
            Optional.ofNullable(request.issueContext().pullRequest())
                    .flatMap(
                            open -> GitNames.check(Reason.INVALID_BASE, BRANCH, "the pull request's base", open.base()))
                    .ifPresent(problems::add);
        } else if (request.redelivery() != null) {
            problems.add(needsDelivery("redeliver"));
        } else if (Boolean.TRUE.equals(spec.continueBranch())) {
            problems.add(needsDelivery("continueBranch"));
        } else if (spec.holdsWork()) {
            problems.add(needsDelivery("hold"));
        }
        if (request.redelivery() != null) {
            checkRedelivery(spec, problems);
        }
        SizeRules.checkRun(run, problems);
        Placeholders.checkFilled(request.recipe(), spec.parameters(), problems);
    }

    private static void checkRedelivery(AgentSpec spec, Problems problems) {
        if (spec.holdsWork()) {
            problems.add(
                    Reason.INVALID_FIELD,
                    "hold",
                    "a redelivery publishes work that is already kept, so it cannot hold it: remove hold");
        }
        if (spec.continues() != null
                || OptionalText.of(spec.message()).isPresent()
                || !spec.files().isEmpty()) {
            problems.add(
                    Reason.INVALID_FIELD,
                    "redeliver",
                    "a redelivery runs no agent, so it takes no continues, message or files: remove them");
        }
    }

    public static Problem needsDelivery(String field) {
        return new Problem(
                Reason.NO_DELIVERY,
                field,
                field + " needs a recipe with delivery: add delivery to the recipe, or remove " + field);
    }

    private static Optional<Problem> checkBranch(String branch, String base) {
        if (branch.matches("\\p{XDigit}{40}")) {
            return Optional.of(new Problem(
                    Reason.INVALID_BRANCH,
                    BRANCH,
                    "the branch " + branch
                            + " looks like a commit id, so a forge would refuse it: choose another name"));
        }
        Optional<Problem> invalid = GitNames.check(Reason.INVALID_BRANCH, BRANCH, "the branch", branch);
        return invalid.isEmpty() && branch.equals(base)
                ? Optional.of(new Problem(
                        Reason.BRANCH_IS_BASE,
                        BRANCH,
                        "the branch " + branch + " equals the base: a pull request needs a branch of its own"))
                : invalid;
    }
}
