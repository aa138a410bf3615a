package dev.postern.operator.archive;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.postern.common.secrets.SecretMasker;
import dev.postern.common.text.Json;
import dev.postern.common.text.Text;
import dev.postern.crds.CheckedResource;
import dev.postern.crds.campaign.CampaignRepo;
import dev.postern.crds.definition.AgentDefinition;
import dev.postern.protocol.archive.ResourceSummary;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** Chooses what the console shows of each kind of object. Prompts, parameters and variables are left out, since they may hold a credential. */
final class ResourceSummaries {
    private static final int MAX_MESSAGE_CHARS = 2000;

    private final SecretMasker masker = new SecretMasker();

    static ResourceSummary.Key keyOf(HasMetadata object) {
        return new ResourceSummary.Key(
                object.getMetadata().getNamespace(),
                object.getKind(),
                object.getMetadata().getName());
    }

    ResourceSummary of(CheckedResource<?, ?> object) {
        JsonNode status = Json.MAPPER.valueToTree(requireNonNullElse(object.getStatus(), Map.of()));
        JsonNode condition = status.path("conditions")
                .valueStream()
                .filter(found -> found.path("status").asText().equals("True")
                        && found.path("observedGeneration").asLong()
                                == object.getMetadata().getGeneration())
                .findFirst()
                .orElse(MissingNode.getInstance());
        return new ResourceSummary(
                keyOf(object),
                condition.path("type").asText(),
                condition.path("reason").asText(),
                Text.truncate(masker.apply(condition.path("message").asText()), MAX_MESSAGE_CHARS),
                object.specFault().isPresent() ? Json.MAPPER.createObjectNode() : detailsOf(object, status));
    }

    private JsonNode detailsOf(CheckedResource<?, ?> object, JsonNode status) {
        JsonNode spec = Json.MAPPER.valueToTree(object.getSpec());
        ObjectNode details = Json.MAPPER.createObjectNode();
        BiConsumer<String, JsonNode> add = (name, value) -> {
            if (!value.isMissingNode()) {
                details.set(name, value);
            }
        };
        Stream.of(
                        "description",
                        "model",
                        "stationRef",
                        "agentDefRef",
                        "maxConcurrentRuns",
                        "deadlineMinutes",
                        "schedule",
                        "suspend",
                        "approval",
                        "period",
                        "maxCostUsd")
                .forEach(name -> add.accept(name, spec.path(name)));
        Stream.of("spentUsd", "reservedUsd", "periodStart").forEach(name -> add.accept(name, status.path(name)));
        add.accept("selector", spec.path("selector"));
        if (object instanceof AgentDefinition) {
            add.accept("labels", Json.MAPPER.valueToTree(object.getMetadata().getLabels()));
        }
        add.accept("label", spec.at("/issues/label"));
        add.accept("problems", status.at("/selection/problems"));
        return details;
    }

    static ResourceSummary ofRepos(ResourceSummary.Key key, List<CampaignRepo> repos) {
        return new ResourceSummary(key, "", "", "", Json.MAPPER.valueToTree(repos));
    }
}
