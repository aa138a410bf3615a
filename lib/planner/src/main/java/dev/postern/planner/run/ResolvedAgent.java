package dev.postern.planner.run;

import dev.postern.agents.spi.ModelChoice;
import dev.postern.protocol.command.ShellStep;
import dev.postern.protocol.plan.CliPlan;
import dev.postern.protocol.plan.OutputPlan;
import dev.postern.protocol.plan.SkillSource;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What runs in the agent's container, and what it is given.
 *
 * @param setup null if that container runs none
 * @param skillConfigMaps the ConfigMaps that are mounted for the skills
 */
public record ResolvedAgent(
        RunModels models,
        CliPlan cli,
        RunEnvironment environment,
        OutputPlan output,
        @Nullable ShellStep setup,
        List<SkillSource> skills,
        List<String> skillConfigMaps) {
    public ModelChoice model() {
        return models.ofRun().choice();
    }
}
