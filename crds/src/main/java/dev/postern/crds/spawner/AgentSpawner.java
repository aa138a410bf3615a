package dev.postern.crds.spawner;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import dev.postern.crds.Api;
import dev.postern.crds.CheckedResource;
import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.generator.annotation.ValidationRule;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.ShortNames;
import io.fabric8.kubernetes.model.annotation.Version;

@Group(Api.GROUP)
@Version(Api.VERSION)
@ShortNames("asp")
@JsonClassDescription("An AgentSpawner creates Agents on a schedule, for labelled issues, or both.")
@ValidationRule(value = "has(self.spec)", message = "spec is required")
@ValidationRule(
        value = "size(self.metadata.name) <= 63",
        message = "the name may have at most 63 characters, because it is used as a label value on the Agents")
@AdditionalPrinterColumn(name = "Ready", jsonPath = ".status.conditions[?(@.type==\"Ready\")].status")
@AdditionalPrinterColumn(name = "Last agent", jsonPath = ".status.lastAgent")
@AdditionalPrinterColumn(name = "Message", jsonPath = ".status.conditions[?(@.type==\"Ready\")].message", priority = 1)
@AdditionalPrinterColumn(
        name = "Age",
        jsonPath = ".metadata.creationTimestamp",
        type = AdditionalPrinterColumn.Type.DATE)
public final class AgentSpawner extends CheckedResource<SpawnerSpec, SpawnerStatus> implements Namespaced {}
