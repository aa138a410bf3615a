package dev.postern.forge.gitea;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.postern.common.RunFailure;
import dev.postern.common.net.NetworkSettings;
import dev.postern.forge.auth.Credential;
import dev.postern.forge.http.ForgeHttpClient;
import dev.postern.forge.rest.RestApi;
import dev.postern.kit.Server;
import dev.postern.protocol.plan.ForgeRef;
import dev.postern.protocol.plan.RepoName;
import java.net.URI;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class GiteaLabelsTest {
    private static final String REPO = "/api/v1/repos/acme/app";

    /** The repository has only the label Bug, and gives a new label the id 9. */
    private static Server.Answer answer(Server.Call call) {
        return call.uri().getPath().equals(REPO + "/labels")
                ? Server.Answer.json(201, Map.of("id", 9))
                : Server.Answer.json(200, List.of(Map.of("id", 4, "name", "Bug")));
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

            assertThat(server.calls())
                    .extracting(
                            call -> call.uri().getPath(),
                            call -> call.json().path("name").asText()
                                    + call.json().path("labels"))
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

            Server.Call call = server.calls().getLast();
            assertThat(call.method() + " " + call.uri()).isEqualTo("DELETE " + REPO + "/issues/7/labels/4");
        }
    }
}
