package dev.postern.planner.run;

import dev.postern.agents.spi.ModelChoice;
import dev.postern.protocol.plan.CliPlan;
import dev.postern.protocol.plan.OutputPlan;

/** What runs in the agent's container, and what it is given. */
public record ResolvedAgent(RunModels models, CliPlan cli, RunEnvironment environment, OutputPlan output) {

    public ModelChoice model() {
        return models.ofRun().choice();
    }
}
