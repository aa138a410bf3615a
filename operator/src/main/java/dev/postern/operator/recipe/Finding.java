package dev.postern.operator.recipe;

import dev.postern.crds.FieldFault;
import dev.postern.crds.ReadyStatus;
import dev.postern.crds.Recipe;
import dev.postern.crds.StationSpec;
import dev.postern.operator.Conditions;
import dev.postern.operator.Writes;
import dev.postern.operator.render.Readiness;
import dev.postern.operator.render.Refusal;
import dev.postern.protocol.Text;
import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.client.CustomResource;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import java.time.Clock;
import java.util.List;

/**
 * Whether a recipe or a Station is ready.
 *
 * @param waiting for something that a sync may be about to bring
 */
record Finding(String reason, String message, boolean ready, boolean waiting) {
    static Finding of(Readiness readiness, Recipe recipe, StationSpec station, List<StationSpec> others) {
        try {
            return Refusal.insteadOfCrash(() -> readiness.checkOnAny(recipe, station, others))
                    .map(need -> new Finding("NeedsBroker", need, true, false))
                    .orElse(new Finding("Valid", "an Agent can run with this", true, false));
        } catch (Refusal refusal) {
            return of(refusal);
        }
    }

    static Finding of(Refusal refusal) {
        return new Finding(refusal.reason(), refusal.explanation(), false, false);
    }

    static Finding of(FieldFault fault) {
        return new Finding(fault.reason(), fault.describe(), false, false);
    }

    <R extends CustomResource<?, ReadyStatus>> UpdateControl<R> writeTo(R resource, Context<R> context, Clock clock) {
        Long generation = resource.getMetadata().getGeneration();
        List<Condition> before =
                resource.getStatus() == null ? List.of() : resource.getStatus().conditions();
        ReadyStatus status = new ReadyStatus(
                new Conditions(before, generation, reason, Text.reason(message), clock).of(ready, waiting), generation);
        if (!status.equals(resource.getStatus())) {
            R next = context.getClient().getKubernetesSerialization().clone(resource);
            next.setStatus(status);
            Writes.status(context.getClient(), next);
        }
        return UpdateControl.noUpdate();
    }
}
