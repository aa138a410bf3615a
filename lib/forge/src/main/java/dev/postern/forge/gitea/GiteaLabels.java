package dev.postern.forge.gitea;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.postern.common.RunFailure;
import dev.postern.forge.http.ForgeRequest;
import dev.postern.forge.rest.RestApi;
import dev.postern.forge.rest.RestLabels;
import java.net.URI;
import java.util.List;
import java.util.stream.Stream;

final class GiteaLabels extends RestLabels {
    GiteaLabels(RestApi api) {
        super(api);
    }

    /** An organization's labels can be used in all of its repositories. */
    @Override
    protected List<JsonNode> available() throws RunFailure {
        List<JsonNode> ofOrganization = api.listIfVisible(
                URI.create(api.apiUrl() + "/orgs/" + api.repo().owner() + "/labels"));
        return Stream.concat(super.available().stream(), ofOrganization.stream())
                .toList();
    }

    /** Gitea silently skips a name that it does not know. */
    @Override
    protected void add(long number, List<String> names) throws RunFailure {
        JsonNode attached = attach(number, names);
        for (String name : names) {
            if (attached.valueStream().noneMatch(label -> isNamed(label, name))) {
                attach(number, List.of(create(name).path("id").asLong()));
            }
        }
    }

    /** Gitea removes a label only by its id. */
    @Override
    protected void remove(long number, String name) throws RunFailure {
        for (JsonNode label : api.getIfExists(pathOf(number)).orElse(MissingNode.getInstance())) {
            if (isNamed(label, name)) {
                api.writeIfExists(ForgeRequest.delete(
                        api.url(pathOf(number) + "/" + label.path("id").asText())));
            }
        }
    }
}
