package dev.postern.forge.rest;

import com.fasterxml.jackson.databind.JsonNode;
import dev.postern.common.RunFailure;
import dev.postern.forge.http.ForgeRequest;
import dev.postern.forge.http.ForgeResponse;
import java.util.List;
import java.util.Map;

/** The labels of a repository, and of its issues and pull requests. */
public class RestLabels {
    private static final String GREY = "ededed";

    protected final RestApi api;

    public RestLabels(RestApi api) {
        this.api = api;
    }

    public static boolean isNamed(JsonNode label, String name) {
        return label.path("name").asText().equalsIgnoreCase(name);
    }

    /** Returns the labels that an issue in this repository can be given. */
    protected List<JsonNode> available() throws RunFailure {
        return api.listIfExists("/labels");
    }

    final void createMissing(List<String> names) throws RunFailure {
        List<JsonNode> available = available();
        for (String name : names) {
            if (available.stream().noneMatch(label -> isNamed(label, name))) {
                create(name);
            }
        }
    }

    protected final JsonNode create(String name) throws RunFailure {
        return api.post("/labels", Map.of("name", name, "color", GREY))
                .expect("could not create the label " + name + " in " + api.repo());
    }

    /** Labels an issue or a pull request. A label that the repository lacks is created. */
    protected void add(long number, List<String> names) throws RunFailure {
        attach(number, names);
    }

    /** Returns all the labels that the issue or pull request then has. */
    protected final JsonNode attach(long number, List<?> namesOrIds) throws RunFailure {
        ForgeResponse response = api.post(pathOf(number), Map.of("labels", namesOrIds));
        String failure = "could not add the labels " + namesOrIds;
        if (response.status() == 403 && response.explanation().contains("permission to create labels")) {
            throw new RunFailure(
                    response.failure(failure).explanation() + "; create them, or let the credential write issues");
        }
        return response.expect(failure);
    }

    protected void remove(long number, String name) throws RunFailure {
        api.writeIfExists(ForgeRequest.delete(api.url(pathOf(number) + "/" + RestApi.encode(name))));
    }

    protected static String pathOf(long number) {
        return "/issues/" + number + "/labels";
    }
}
