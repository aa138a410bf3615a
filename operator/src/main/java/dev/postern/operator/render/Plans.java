package dev.postern.operator.render;

import static java.util.Objects.requireNonNullElse;

import dev.postern.crds.DeliverySpec;
import dev.postern.crds.Recipe;
import dev.postern.protocol.AgentPlan;
import dev.postern.protocol.Author;
import dev.postern.protocol.CourierPlan;
import dev.postern.protocol.InitPlan;
import dev.postern.protocol.Marker;
import dev.postern.protocol.Network;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What each container of a run is told.
 *
 * @param courier null for a run without delivery
 */
record Plans(
        InitPlan init,
        AgentPlan agent,
        String prompt,
        @Nullable CourierPlan courier) {
    /** No model has been paid yet, so a server that stays away is better reported than waited for. */
    private static final Duration CLONE_RETRIES = Duration.ofMinutes(2);

    /** @param onOurImage whether the Station runs the agent image, which needs nothing staged */
    static Plans of(Run run, Network network, boolean onOurImage) throws Refusal {
        checkExecution(run.recipe());
        AgentPlan.Cli cli = Clis.choose(run);
        List<InitPlan.Clone> clones = Repos.clones(run);
        List<String> staged =
                onOurImage ? List.of() : cli instanceof AgentPlan.Exec ? List.of("runtime") : List.of("runtime", "cli");
        DeliverySpec delivery = run.recipe().delivery();
        if (delivery == null) {
            if (run.redelivery() != null || run.spec().continueBranch()) {
                throw new Refusal(
                        "NoDelivery",
                        (run.redelivery() == null ? "continueBranch" : "redeliver") + " needs a recipe with delivery");
            }
            InitPlan init =
                    new InitPlan(clones, null, false, Author.DEFAULT, staged, network, CLONE_RETRIES.toSeconds());
            return new Plans(init, AgentPlans.plan(run, cli, clones, null), AgentPlans.prompt(run, cli), null);
        }
        CourierPlan courier = Deliveries.plan(run, delivery, clones, network);
        if (courier.source() instanceof CourierPlan.Kept kept) {
            clones = List.of(clones.getFirst().startingAt(courier.remote(), kept.start()));
            staged = List.of();
        } else {
            clones.set(0, clones.getFirst().startingAt(courier.remote(), courier.recipeRef()));
        }
        Author author = delivery.author() == null
                ? Author.DEFAULT
                : new Author(delivery.author().name(), delivery.author().email());
        InitPlan init = new InitPlan(
                clones,
                courier.branches(),
                run.spec().continueBranch(),
                author,
                staged,
                network,
                Math.min(CLONE_RETRIES.toSeconds(), courier.timeoutSeconds()));
        AgentPlan.Delivery handing = new AgentPlan.Delivery(
                courier.branches(),
                author,
                delivery.commitChanges() || !run.recipe().hasShell(),
                courier.policy().describe(),
                Marker.LINE_PORT);
        return new Plans(init, AgentPlans.plan(run, cli, clones, handing), AgentPlans.prompt(run, cli), courier);
    }

    /** Null unless this is a redelivery, whose pod has no agent. */
    CourierPlan.@Nullable Kept kept() {
        return courier != null && courier.source() instanceof CourierPlan.Kept kept ? kept : null;
    }

    private static void checkExecution(Recipe recipe) throws Refusal {
        Recipe.Execution execution = requireNonNullElse(recipe.execution(), Recipe.Execution.INTERACTIVE);
        if (execution != Recipe.Execution.INTERACTIVE) {
            String name = execution.name().toLowerCase(Locale.ROOT);
            throw new Refusal(
                    "UnsupportedExecution",
                    recipe.delivery() == null
                            ? "execution " + name + " is not supported: use interactive"
                            : "delivery needs execution interactive, not " + name);
        }
    }
}
