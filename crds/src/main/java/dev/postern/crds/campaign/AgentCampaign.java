package dev.postern.crds.campaign;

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
@ShortNames("acp")
@JsonClassDescription(
        "An AgentCampaign makes one change in many repositories, with one run and at most one pull request for each.")
@ValidationRule(value = "has(self.spec)", message = "spec is required")
@ValidationRule(
        value = "size(self.metadata.name) <= 63",
        message = "the name may have at most 63 characters, because it is used as a label value on the Agents")
@AdditionalPrinterColumn(name = "State", jsonPath = ".status.conditions[0].reason")
@AdditionalPrinterColumn(
        name = "Pending",
        jsonPath = ".status.counts.pending",
        type = AdditionalPrinterColumn.Type.INTEGER)
@AdditionalPrinterColumn(
        name = "Running",
        jsonPath = ".status.counts.running",
        type = AdditionalPrinterColumn.Type.INTEGER)
@AdditionalPrinterColumn(name = "Held", jsonPath = ".status.counts.held", type = AdditionalPrinterColumn.Type.INTEGER)
@AdditionalPrinterColumn(
        name = "Unchanged",
        jsonPath = ".status.counts.unchanged",
        type = AdditionalPrinterColumn.Type.INTEGER)
@AdditionalPrinterColumn(
        name = "Failed",
        jsonPath = ".status.counts.failed",
        type = AdditionalPrinterColumn.Type.INTEGER)
@AdditionalPrinterColumn(name = "Open", jsonPath = ".status.counts.open", type = AdditionalPrinterColumn.Type.INTEGER)
@AdditionalPrinterColumn(
        name = "Merged",
        jsonPath = ".status.counts.merged",
        type = AdditionalPrinterColumn.Type.INTEGER)
@AdditionalPrinterColumn(
        name = "Closed",
        jsonPath = ".status.counts.closed",
        type = AdditionalPrinterColumn.Type.INTEGER)
@AdditionalPrinterColumn(name = "Message", jsonPath = ".status.conditions[0].message", priority = 1)
@AdditionalPrinterColumn(
        name = "Age",
        jsonPath = ".metadata.creationTimestamp",
        type = AdditionalPrinterColumn.Type.DATE)
public final class AgentCampaign extends CheckedResource<CampaignSpec, CampaignStatus> implements Namespaced {}
