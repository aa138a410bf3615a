package dev.postern.planner.resolve;

import static java.util.Objects.requireNonNullElse;

import dev.postern.agents.spi.ModelChoice;
import dev.postern.planner.problem.Refusal;
import dev.postern.planner.run.PodSettings;
import dev.postern.planner.run.ResolvedStation;
import dev.postern.planner.validate.StationRules;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.PodSpec;
import java.time.Duration;

/**
 * The Agent, the recipe, the Station and the chart's settings, merged once. The plans, the pod and the routes of the
 * credentials are derived from this, so they cannot disagree about what the agent may see.
 *
 * @param stationAgent the Station's container named agent, as it was written
 */
public record ResolvedRun(
        RunRequest run, PodSettings settings, Container stationAgent, RunModels models, RunEnvironment environment) {
    public static ResolvedRun of(RunRequest run, PodSettings settings) throws Refusal {
        Container agent = StationRules.agentContainer(run.station().template());
        RunModels models = RunModels.of(run, agent);
        return new ResolvedRun(run, settings, agent, models, RunEnvironment.of(run.recipe(), agent, models));
    }

    public ResolvedStation station() {
        return new ResolvedStation(
                requireNonNullElse(run.station().template().getMetadata(), new ObjectMeta()),
                stationPod(),
                stationAgent,
                Duration.ofMinutes(run.station().deadlineMinutes()));
    }

    public PodSpec stationPod() {
        return run.station().template().getSpec();
    }

    public ModelChoice model() {
        return models.ofRun().choice();
    }

    /** A redelivery runs no model, so it has none to choose. */
    public void checkModelIsAllowed() throws Refusal {
        if (run.redelivery() == null) {
            models.checkAllowed(run.recipe().allowedModels());
        }
    }
}
