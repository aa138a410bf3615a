package dev.postern.e2e.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.crds.agent.Agent;
import dev.postern.crds.budget.AgentBudget;
import dev.postern.crds.budget.BudgetStatus;
import dev.postern.e2e.fixtures.Cluster;
import dev.postern.e2e.fixtures.Scenario;
import dev.postern.kit.ScriptedModel;
import dev.postern.kit.Server;
import dev.postern.kit.Yaml;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.DoubleAccumulator;
import java.util.concurrent.atomic.DoubleAdder;
import java.util.stream.IntStream;

/** Runs of the real Claude Code under an AgentBudget that keeps running out. The model's server counts what they really cost. */
final class BudgetWorkload extends Workload {
    private static final int OUTPUT_TOKENS = 50_000;

    /** The output tokens of one call, at 10 dollars a million. The input adds next to nothing. */
    private static final double CALL_USD = 0.5;

    private static final double RUN_LIMIT_USD = 1.5;
    private static final double RAISE_USD = 2;

    private final ScriptedModel script =
            new ScriptedModel(List.of(ScriptedModel.ToolCall.bash(trackedCommit())), "Done.");
    private final Server model = new Server(Cluster.ADDRESS, 0, this::answer);
    private final Scenario scenario = Scenario.withClaudeCode(model)
            .patchRecipe("{ model: claude-sonnet-5-5, budget: { maxCostUsd: %s } }".formatted(RUN_LIMIT_USD));

    private final DoubleAdder spentUsd = new DoubleAdder();
    private final DoubleAccumulator largestExcessUsd = new DoubleAccumulator(Math::max, 0);

    private final DoubleAdder limitUsd = new DoubleAdder();

    BudgetWorkload(FaultyForge forge, int runs) throws IOException {
        limitUsd.add(RAISE_USD);
        install(forge).createRecipeAndStation();
        Cluster.sh("kubectl label agentdefinition %1$s team=%1$s".formatted(scenario.name));
        Cluster.create(
                "AgentBudget",
                scenario.name,
                Yaml.parse("{ selector: { matchLabels: { team: %s } }, maxCostUsd: %s }"
                        .formatted(scenario.name, limitUsd)));
        Cluster.sh("kubectl wait --for condition=Ready agentbudget/" + scenario.name);
        IntStream.range(0, runs).forEach(number -> scenario.createAgent("%03d".formatted(number)));
    }

    private Server.Response answer(Server.Request request) {
        Server.Response response = script.handle(request);
        if (response.status() == 200) {
            spentUsd.add(CALL_USD);
            largestExcessUsd.accumulate(spentUsd.sum() - limitUsd.sum());
        }
        return new Server.Response(
                response.status(),
                response.headers(),
                response.body()
                        .replace(
                                "\"output_tokens\":" + ScriptedModel.OUTPUT_TOKENS,
                                "\"output_tokens\":" + OUTPUT_TOKENS));
    }

    @Override
    Scenario scenario() {
        return scenario;
    }

    /** Raises the limit only when no further run fits, so that the budget is what holds the runs back. */
    @Override
    boolean advance(List<Agent> agents) {
        BudgetStatus status = budget().require().getStatus();
        // The status rounds spentUsd to cents, which can hide that a run no longer fits.
        double counted =
                status.spentByDay().values().stream().mapToDouble(usd -> usd).sum();
        if (!allEnded(agents) && status.reservations().isEmpty() && counted + RUN_LIMIT_USD > limitUsd.sum()) {
            limitUsd.add(2 * RAISE_USD);
            budget().patch(
                            PatchContext.of(PatchType.JSON_MERGE),
                            Yaml.parse("spec: { maxCostUsd: " + limitUsd + " }").toString());
        }
        return allEnded(agents) && status.reservations().isEmpty();
    }

    @Override
    void verifyResult(List<Agent> agents) {
        double counted = budget().require().getStatus().spentUsd();
        System.out.printf(
                "BENCH chaos budget: $%.2f spent, $%.2f counted, limit passed by $%.2f%n",
                spentUsd.sum(), counted, largestExcessUsd.get());
        assertThat(largestExcessUsd.get())
                .as("the margin is one call for each run in progress")
                .isLessThanOrEqualTo(CONCURRENT_RUNS * CALL_USD);
        assertThat(counted)
                .as("the budget counts each call, and no run beyond its limit")
                .isBetween(spentUsd.sum(), agents.size() * RUN_LIMIT_USD);
    }

    private Resource<AgentBudget> budget() {
        return Cluster.CLIENT.resources(AgentBudget.class).withName(scenario.name);
    }

    @Override
    public void close() throws IOException {
        model.close();
        budget().delete();
        super.close();
    }
}
