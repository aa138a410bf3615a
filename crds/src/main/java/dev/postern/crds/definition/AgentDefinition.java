package dev.postern.crds.definition;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import dev.postern.crds.Api;
import dev.postern.crds.CheckedResource;
import dev.postern.crds.ReadyStatus;
import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.generator.annotation.ValidationRule;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.ShortNames;
import io.fabric8.kubernetes.model.annotation.Version;

@Group(Api.GROUP)
@Version(Api.VERSION)
@ShortNames({"agentdef", "ad"})
@JsonClassDescription(
        "An AgentDefinition is a recipe. It describes a task: the prompt, the model, the repositories and the pull request to open.")
@ValidationRule(value = "has(self.spec)", message = "spec is required")
@AdditionalPrinterColumn(name = "Model", jsonPath = ".spec.model")
@AdditionalPrinterColumn(name = "Ready", jsonPath = ".status.conditions[?(@.type==\"Ready\")].status")
@AdditionalPrinterColumn(name = "Message", jsonPath = ".status.conditions[?(@.type==\"Ready\")].message", priority = 1)
@AdditionalPrinterColumn(
        name = "Age",
        jsonPath = ".metadata.creationTimestamp",
        type = AdditionalPrinterColumn.Type.DATE)
public final class AgentDefinition extends CheckedResource<Recipe, ReadyStatus> implements Namespaced {}
