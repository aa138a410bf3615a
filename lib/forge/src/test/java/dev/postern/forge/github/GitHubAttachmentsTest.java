package dev.postern.forge.github;

import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.common.RunFailure;
import dev.postern.common.net.NetworkSettings;
import dev.postern.forge.auth.Credential;
import dev.postern.forge.http.ForgeHttpClient;
import dev.postern.forge.rest.RestApi;
import dev.postern.kit.Server;
import dev.postern.protocol.plan.InputPlan;
import dev.postern.protocol.remote.ForgeRef;
import dev.postern.protocol.remote.RepoName;
import java.net.URI;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GitHubAttachmentsTest {
    private static GitHubAttachments attachments(Server server) throws RunFailure {
        return new GitHubAttachments(RestApi.using(
                new ForgeHttpClient(NetworkSettings.DIRECT),
                new GitHubDialect(),
                new ForgeRef("github", URI.create(server.url() + "/api/v3"), new RepoName("acme", "app")),
                new Credential("bot", "token")));
    }

    @Test
    void anAddressWithABrokenEscapeIsNoAttachment() throws RunFailure {
        try (Server server = new Server(_ -> Server.Response.json(200, Map.of()))) {
            String files = server.url() + "/user-attachments/files/1/";

            assertThat(attachments(server).idOf(files + "a%20b.log")).isPresent();
            assertThat(attachments(server).idOf(files + "100%.log")).isEmpty();
        }
    }

    @Test
    void anImageSourceWithABrokenEscapeIsPassedOver(@TempDir Path folder) throws RunFailure {
        String path = "/user-attachments/assets/01234567-0123-0123-0123-0123456789ab";
        try (Server server = new Server(request -> {
            String address = "http://" + request.header("Host") + path;
            return request.uri().getPath().equals(path)
                    ? Server.Response.text(200, "image/png", "the image")
                    : Server.Response.json(
                            200, Map.of("body", address, "body_html", "<img src=\"" + address + "?%zz\">"));
        })) {
            attachments(server).save(new InputPlan.Attachment(server.url() + path, 1, 0), folder.resolve("1"), 100);

            assertThat(folder.resolve("1")).hasContent("the image");
        }
    }
}
