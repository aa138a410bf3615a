package dev.postern.crds.campaign;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.postern.crds.Api;
import io.fabric8.generator.annotation.ValidationRule;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;
import java.util.List;

/** This is a kind of its own, because a campaign's status could not hold thousands of repositories, and would be written whole for each change. */
@Group(Api.GROUP)
@Version(Api.VERSION)
@JsonClassDescription(
        "An AgentCampaignSlice stores the progress of some of a campaign's repositories. Only the operator writes it.")
@ValidationRule(value = "has(self.spec)", message = "spec is required")
public final class AgentCampaignSlice extends CustomResource<AgentCampaignSlice.Spec, Void> implements Namespaced {

    @JsonIgnoreProperties(ignoreUnknown = true)
    public record Spec(
            @JsonPropertyDescription("The position among the campaign's slices, from 0.")
            int index,

            @JsonPropertyDescription("The repositories.") List<CampaignRepo> repos) {

        public Spec {
            repos = requireNonNullElse(repos, List.of());
        }
    }
}
