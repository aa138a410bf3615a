package dev.postern.crds.budget;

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
@ShortNames("abg")
@JsonClassDescription(
        "An AgentBudget limits what the runs of some recipes, or of all in its namespace, may cost together.")
@ValidationRule(value = "has(self.spec)", message = "spec is required")
@AdditionalPrinterColumn(name = "State", jsonPath = ".status.conditions[0].reason")
@AdditionalPrinterColumn(name = "Period", jsonPath = ".spec.period")
@AdditionalPrinterColumn(name = "Limit", jsonPath = ".spec.maxCostUsd", type = AdditionalPrinterColumn.Type.NUMBER)
@AdditionalPrinterColumn(name = "Spent", jsonPath = ".status.spentUsd", type = AdditionalPrinterColumn.Type.NUMBER)
@AdditionalPrinterColumn(
        name = "Reserved",
        jsonPath = ".status.reservedUsd",
        type = AdditionalPrinterColumn.Type.NUMBER)
@AdditionalPrinterColumn(
        name = "Age",
        jsonPath = ".metadata.creationTimestamp",
        type = AdditionalPrinterColumn.Type.DATE)
public final class AgentBudget extends CheckedResource<BudgetSpec, BudgetStatus> implements Namespaced {}
