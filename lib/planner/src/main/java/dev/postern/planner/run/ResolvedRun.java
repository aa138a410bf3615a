package dev.postern.planner.run;

import dev.postern.planner.field.ArchiveGrant;
import dev.postern.protocol.plan.CourierPlan;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The Agent, the recipe, the Station and the chart, merged once. The plans and the pod are derived from this alone, so
 * they cannot disagree about what the agent may see.
 *
 * @param prompt with its placeholders filled
 * @param variables those that Postern sets for the agent to describe the run
 * @param delivery null for a run without delivery
 * @param archive null if the installation has none
 */
public record ResolvedRun(
        RunIdentity identity,
        ResolvedRecipe recipe,
        String prompt,
        Map<String, String> variables,
        ResolvedInputs inputs,
        @Nullable ResolvedDelivery delivery,
        @Nullable ArchiveGrant archive) {
    public ResolvedRun withArchive(@Nullable ArchiveGrant grant) {
        return new ResolvedRun(identity, recipe, prompt, variables, inputs, delivery, grant);
    }

    /** Whether the pod runs the repository's code, and so has the Station's image and its own containers. */
    public boolean usesStation() {
        return keptWork() == null || recipe.verifier().isPresent();
    }

    /** Null unless this is a redelivery, whose pod has no agent. */
    public CourierPlan.@Nullable FromKeptWork keptWork() {
        return delivery == null ? null : delivery.keptWork();
    }
}
