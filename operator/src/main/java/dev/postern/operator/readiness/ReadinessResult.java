package dev.postern.operator.readiness;

import dev.postern.common.text.Text;
import dev.postern.crds.FieldFault;
import dev.postern.crds.ReadyStatus;
import dev.postern.crds.Reason;
import dev.postern.crds.definition.Recipe;
import dev.postern.crds.station.StationSpec;
import dev.postern.operator.reconcile.Conditions;
import dev.postern.operator.reconcile.OptimisticWrites;
import dev.postern.planner.Planner;
import dev.postern.planner.Readiness;
import dev.postern.planner.problem.Rejection;
import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.client.CustomResource;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import java.time.Clock;
import java.util.List;

/**
 * Whether a recipe or a Station is ready.
 *
 * @param waiting whether it lacks only an object that may be about to be applied
 */
public record ReadinessResult(Reason reason, String message, boolean ready, boolean waiting) {
    public static ReadinessResult of(Planner planner, Recipe recipe, StationSpec station, List<StationSpec> others) {
        try {
            Readiness readiness = planner.readinessOnAny(recipe, station, others);
            Rejection.throwIfAny(readiness.problems());
            return readiness.needsBroker()
                    ? ready(
                            Reason.NEEDS_BROKER,
                            "the recipe has no token_secret or github_app, so each Agent must name a credential broker")
                    : ready(Reason.VALID, "the configuration is valid, and Agents can use it");
        } catch (Rejection rejection) {
            return of(rejection);
        }
    }

    public static ReadinessResult of(Rejection rejection) {
        return new ReadinessResult(rejection.reason(), rejection.explanation(), false, false);
    }

    public static ReadinessResult of(FieldFault fault) {
        return new ReadinessResult(fault.reason(), fault.describe(), false, false);
    }

    public static ReadinessResult waitingFor(Reason reason, String message) {
        return new ReadinessResult(reason, message, false, true);
    }

    private static ReadinessResult ready(Reason reason, String message) {
        return new ReadinessResult(reason, message, true, false);
    }

    public <R extends CustomResource<?, ReadyStatus>> UpdateControl<R> writeTo(
            R resource, Context<R> context, Clock clock) {
        Long generation = resource.getMetadata().getGeneration();
        List<Condition> before =
                resource.getStatus() == null ? List.of() : resource.getStatus().conditions();
        ReadyStatus status = new ReadyStatus(
                new Conditions(before, generation, reason, Text.singleLine(message), clock).of(ready, waiting),
                generation);
        if (!status.equals(resource.getStatus())) {
            R next = context.getClient().getKubernetesSerialization().clone(resource);
            next.setStatus(status);
            OptimisticWrites.status(context.getClient(), next);
        }
        return UpdateControl.noUpdate();
    }
}
