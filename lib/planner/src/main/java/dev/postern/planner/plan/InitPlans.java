package dev.postern.planner.plan;

import dev.postern.common.net.NetworkSettings;
import dev.postern.planner.run.ResolvedDelivery;
import dev.postern.planner.run.ResolvedRecipe;
import dev.postern.planner.run.ResolvedRun;
import dev.postern.protocol.plan.Author;
import dev.postern.protocol.plan.CourierPlan;
import dev.postern.protocol.plan.InitPlan;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Writes the init container's plan. */
public final class InitPlans {
    /** The run has cost nothing yet, so it is better to report an unreachable server than to wait long for it. */
    private static final Duration CLONE_RETRIES = Duration.ofMinutes(2);

    private InitPlans() {}

    public static InitPlan of(ResolvedRun run) {
        ResolvedRecipe recipe = run.recipe();
        ResolvedDelivery delivery = run.delivery();
        NetworkSettings network = recipe.settings().network();
        if (delivery == null) {
            return new InitPlan(
                    recipe.repos(),
                    null,
                    Author.DEFAULT,
                    staged(run),
                    network,
                    CLONE_RETRIES.toSeconds(),
                    run.inputs().plan());
        }
        CourierPlan.FromKeptWork fromKeptWork = delivery.keptWork();
        List<InitPlan.Clone> clones = new ArrayList<>(recipe.repos());
        clones.set(
                0,
                clones.getFirst()
                        .startingAt(
                                delivery.remote(), fromKeptWork == null ? delivery.recipeRef() : fromKeptWork.start()));
        return new InitPlan(
                clones,
                new InitPlan.Delivery(
                        delivery.branches(),
                        delivery.continueBranch(),
                        delivery.generatedBranch(),
                        delivery.recipeRef(),
                        delivery.pullRequest().target(),
                        delivery.repositoryId(),
                        delivery.pullRequest().mustBeOpen(),
                        fromKeptWork != null,
                        delivery.commits().areSigned(),
                        recipe.verifier().isPresent(),
                        delivery.merge()),
                delivery.settings().author(),
                staged(run),
                network,
                Math.min(
                        CLONE_RETRIES.toSeconds(), delivery.settings().timeout().toSeconds()),
                run.inputs().plan());
    }

    /** The folders of Postern's installation that init copies for a Station with an image of its own. */
    private static List<String> staged(ResolvedRun run) {
        Optional<String> cli =
                run.recipe().agent().model().cli().installationFolder().filter(_ -> run.keptWork() == null);
        return run.recipe().usesAgentImage() || !run.usesStation()
                ? List.of()
                : Stream.concat(Stream.of("runtime"), cli.stream()).toList();
    }
}
