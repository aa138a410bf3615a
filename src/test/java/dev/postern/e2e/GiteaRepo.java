package dev.postern.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import dev.postern.kit.Server;
import dev.postern.kit.Yaml;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.net.URI;
import java.net.URL;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;

/** A repository on the real Gitea. */
record GiteaRepo(String fullName) {
    static final String URL = Cluster.variable("FORGE_URL");
    static final String USER = Cluster.variable("FORGE_USER");
    static final String TOKEN = Cluster.variable("FORGE_TOKEN");

    private static final HttpClient HTTP = HttpClient.newHttpClient();

    /** A private one, with a README on main. */
    static GiteaRepo create(String name) {
        api("POST", "user/repos", Map.of("name", name, "private", true, "auto_init", true, "default_branch", "main"));
        return new GiteaRepo(USER + "/" + name);
    }

    static void createUser(String user, String password) {
        api(
                "POST",
                "admin/users",
                Map.of(
                        "username",
                        user,
                        "email",
                        user + "@example.com",
                        "password",
                        password,
                        "must_change_password",
                        false));
    }

    /** Makes a user, who has this permission here. */
    String addUser(String suffix, String permission) {
        String user = fullName.split("/")[1] + "-" + suffix;
        createUser(user, UUID.randomUUID().toString());
        call("PUT", "/collaborators/" + user, Map.of("permission", permission));
        return user;
    }

    /** A path with {@code ?sudo=USER} acts as that user. */
    static JsonNode api(String method, String path, Object body) {
        HttpRequest request = HttpRequest.newBuilder(URI.create(URL + "/api/v1/" + path))
                .method(method, HttpRequest.BodyPublishers.ofString(body == null ? "" : Yaml.quote(body)))
                .headers("Authorization", "token " + TOKEN, "Content-Type", "application/json")
                .build();
        HttpResponse<String> response =
                HTTP.sendAsync(request, HttpResponse.BodyHandlers.ofString()).join();
        assertThat(response.statusCode())
                .as("%s %s: %s", method, path, response.body())
                .isBetween(200, 299);
        return response.body().isEmpty()
                ? NullNode.getInstance()
                : new KubernetesSerialization().unmarshal(response.body(), JsonNode.class);
    }

    /** For a proxy in front of the API. */
    static Server.Answer forward(Server.Call call) {
        HttpRequest request = HttpRequest.newBuilder(URI.create(URL + call.uri()))
                .method(call.method(), HttpRequest.BodyPublishers.ofString(call.text()))
                .headers("Authorization", call.header("Authorization"), "Content-Type", "application/json")
                .build();
        HttpResponse<String> response =
                HTTP.sendAsync(request, HttpResponse.BodyHandlers.ofString()).join();
        return Server.Answer.text(response.statusCode(), "application/json", response.body());
    }

    JsonNode call(String method, String path, Object body) {
        return api(method, "repos/" + fullName + path, body);
    }

    String cloneUrl() {
        return URL + "/" + fullName + ".git";
    }

    List<JsonNode> pulls() {
        return Stream.iterate(1, page -> page + 1)
                .map(page -> call("GET", "/pulls?state=all&limit=50&page=" + page, null))
                .takeWhile(page -> !page.isEmpty())
                .flatMap(JsonNode::valueStream)
                .toList();
    }

    /** Runs a script in a person's fresh clone. */
    String person(String script) {
        return Cluster.sh("clone=$(mktemp -d); trap 'rm -rf $clone' EXIT; cd $clone; git clone -q "
                + cloneUrl().replace("://", "://" + USER + ":" + TOKEN + "@") + " .\n" + script);
    }

    String file(String branch, String path) {
        return person("git show origin/" + branch + ":" + path);
    }

    void assertUntouched() {
        assertThat(person("git ls-remote --heads origin | cut -f2")).isEqualTo("refs/heads/main");
        assertThat(pulls()).isEmpty();
    }
}
