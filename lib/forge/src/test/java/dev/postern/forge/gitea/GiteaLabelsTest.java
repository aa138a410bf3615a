package dev.postern.forge.gitea;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.postern.common.RunFailure;
import dev.postern.common.net.NetworkSettings;
import dev.postern.forge.auth.Credential;
import dev.postern.forge.http.ForgeHttpClient;
import dev.postern.forge.rest.RestApi;
import dev.postern.kit.Server;
import dev.postern.protocol.remote.ForgeRef;
import dev.postern.protocol.remote.RepoName;
import java.net.URI;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class GiteaLabelsTest {
    private static final String REPO = "/api/v1/repos/acme/app";

    /** The repository has only the label Bug, and gives a new label the id 9. */
    private static Server.Response answer(Server.Request request) {
        return request.uri().getPath().equals(REPO + "/labels")
                ? Server.Response.json(201, Map.of("id", 9))
                : Server.Response.json(200, List.of(Map.of("id", 4, "name", "Bug")));
    }

    private static GiteaLabels labels(Server server) throws RunFailure {
        ForgeRef ref = new ForgeRef("gitea", URI.create(server.url() + "/api/v1"), new RepoName("acme", "app"));
        return new GiteaLabels(RestApi.using(
                new ForgeHttpClient(NetworkSettings.DIRECT), new GiteaDialect(), ref, new Credential("bot", "token")));
    }

    @Test
    void createsAndAttachesOnlyTheLabelThatGiteaSkipped() throws RunFailure {
        try (Server server = new Server(GiteaLabelsTest::answer)) {
            labels(server).add(7, List.of("bug", "agent"));

            assertThat(server.requests())
                    .extracting(
                            request -> request.uri().getPath(),
                            request -> request.json().path("name").asText()
                                    + request.json().path("labels"))
                    .containsExactly(
                            tuple(REPO + "/issues/7/labels", "[\"bug\",\"agent\"]"),
                            tuple(REPO + "/labels", "agent"),
                            tuple(REPO + "/issues/7/labels", "[9]"));
        }
    }

    @Test
    void removesALabelByItsId() throws RunFailure {
        try (Server server = new Server(GiteaLabelsTest::answer)) {
            labels(server).remove(7, "bug");

            Server.Request request = server.requests().getLast();
            assertThat(request.method() + " " + request.uri()).isEqualTo("DELETE " + REPO + "/issues/7/labels/4");
        }
    }

    @Test
    void knowsEveryPageOfTheOrganizationsLabels() throws RunFailure {
        try (Server server = new Server(request -> {
            int page = Integer.parseInt(request.query().get("page"));
            boolean hasItem = request.uri().getPath().equals("/api/v1/orgs/acme/labels") && page <= 2;
            return Server.Response.json(200, hasItem ? List.of(Map.of("name", "page-" + page)) : List.of());
        })) {
            assertThat(labels(server).available())
                    .map(label -> label.path("name").asText())
                    .containsExactly("page-1", "page-2");
        }
    }
}
