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
    static final String URL = Cluster.requiredVariable("FORGE_URL");
    static final String USER = Cluster.requiredVariable("FORGE_USER");
    static final String TOKEN = Cluster.requiredVariable("FORGE_TOKEN");

    private static final HttpClient HTTP = HttpClient.newHttpClient();

    /** Creates a private repository with a README on main. */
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

    /** Creates a user who has this permission on the repository, and returns the user's name. */
    String addUser(String suffix, String permission) {
        String user = fullName.split("/")[1] + "-" + suffix;
        createUser(user, UUID.randomUUID().toString());
        repoApi("PUT", "/collaborators/" + user, Map.of("permission", permission));
        return user;
    }

    /**
     * Calls Gitea's API as the admin, and asserts that the call succeeds. With {@code ?sudo=USER} in the path, it acts
     * as that user.
     */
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

    /** Forwards a request to Gitea, for tests that put a proxy in front of the API. */
    static Server.Response forward(Server.Request request) {
        HttpRequest forwarded = HttpRequest.newBuilder(URI.create(URL + request.uri()))
                .method(request.method(), HttpRequest.BodyPublishers.ofString(request.text()))
                .headers("Authorization", request.header("Authorization"), "Content-Type", "application/json")
                .build();
        HttpResponse<String> response =
                HTTP.sendAsync(forwarded, HttpResponse.BodyHandlers.ofString()).join();
        return Server.Response.text(response.statusCode(), "application/json", response.body());
    }

    JsonNode repoApi(String method, String path, Object body) {
        return api(method, "repos/" + fullName + path, body);
    }

    String cloneUrl() {
        return URL + "/" + fullName + ".git";
    }

    List<JsonNode> pulls() {
        return Stream.iterate(1, page -> page + 1)
                .map(page -> repoApi("GET", "/pulls?state=all&limit=50&page=" + page, null))
                .takeWhile(page -> !page.isEmpty())
                .flatMap(JsonNode::valueStream)
                .toList();
    }

    /** Runs a script in a fresh clone, with a credential that can push. */
    String inFreshClone(String script) {
        return Cluster.sh("clone=$(mktemp -d); trap 'rm -rf $clone' EXIT; cd $clone; git clone -q "
                + cloneUrl().replace("://", "://" + USER + ":" + TOKEN + "@") + " .\n" + script);
    }

    String file(String branch, String path) {
        return inFreshClone("git show origin/" + branch + ":" + path);
    }

    void assertUntouched() {
        assertThat(inFreshClone("git ls-remote --heads origin | cut -f2")).isEqualTo("refs/heads/main");
        assertThat(pulls()).isEmpty();
    }
}
