package dev.postern.crds.agent;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import dev.postern.crds.Api;
import dev.postern.crds.CheckedResource;
import dev.postern.crds.Labels;
import dev.postern.crds.Reason;
import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.generator.annotation.ValidationRule;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.ShortNames;
import io.fabric8.kubernetes.model.annotation.Version;
import java.util.Optional;

@Group(Api.GROUP)
@Version(Api.VERSION)
@ShortNames("agt")
@JsonClassDescription("An Agent is one run of a recipe. If the recipe has delivery, the run ends in a pull request.")
@ValidationRule(value = "has(self.spec)", message = "spec is required")
@AdditionalPrinterColumn(name = "Phase", jsonPath = ".status.phase")
@AdditionalPrinterColumn(name = "Pull request", jsonPath = ".status.prUrl")
@AdditionalPrinterColumn(name = "Message", jsonPath = ".status.conditions[?(@.type==\"Ready\")].message", priority = 1)
@AdditionalPrinterColumn(
        name = "Age",
        jsonPath = ".metadata.creationTimestamp",
        type = AdditionalPrinterColumn.Type.DATE)
public final class Agent extends CheckedResource<AgentSpec, AgentStatus> implements Namespaced {
    public boolean hasStarted() {
        return getStatus() != null && getStatus().jobName() != null;
    }

    /** The reason that all of its conditions share. It is empty until the operator has written a status. */
    public Optional<Reason> reason() {
        return getStatus() == null || getStatus().conditions().isEmpty()
                ? Optional.empty()
                : Reason.parse(getStatus().conditions().getFirst().getReason());
    }

    public boolean hasReason(Reason reason) {
        return reason().equals(Optional.of(reason));
    }

    /** Whether its spawner or its campaign has yet to let it start. */
    public boolean awaitsRelease() {
        return getMetadata().getAnnotations().containsKey(Labels.HOLD_ANNOTATION);
    }

    /** Whether its work was held, and nobody has published or replaced that yet. */
    public boolean awaitsApproval() {
        return getStatus() != null
                && getStatus().hasHeldWork()
                && !getMetadata().getAnnotations().containsKey(Labels.HOLD_ENDED_BY_ANNOTATION);
    }

    public boolean hasEnded() {
        return getStatus() != null && getStatus().phase().ended();
    }
}
