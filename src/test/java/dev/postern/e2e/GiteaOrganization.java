package dev.postern.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.postern.common.text.Json;
import dev.postern.kit.Yaml;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** An organization on the real Gitea, with one private repository. */
record GiteaOrganization(String name, GiteaRepo repo) {
    private static final String PASSWORD = UUID.randomUUID().toString();

    static GiteaOrganization create() {
        String name = "org" + UUID.randomUUID().toString().substring(0, 8);
        GiteaRepo.api("POST", "orgs", Map.of("username", name));
        GiteaRepo.api(
                "POST",
                "orgs/" + name + "/repos",
                Map.of("name", "app", "private", true, "auto_init", true, "default_branch", "main"));
        return new GiteaOrganization(name, new GiteaRepo(name + "/app"));
    }

    /** Creates a team with access to the repository, and returns its path in the API. */
    String createTeam(String fields) {
        var team = GiteaRepo.api("POST", "orgs/" + name + "/teams", Yaml.parse(fields));
        String path = "teams/" + team.path("id").asText();
        if (!team.path("includes_all_repositories").asBoolean()) {
            GiteaRepo.api("PUT", path + "/repos/" + repo.fullName(), null);
        }
        return path;
    }

    String ownersTeam() {
        return "teams/"
                + GiteaRepo.api("GET", "orgs/" + name + "/teams/search?q=Owners", null)
                        .at("/data/0/id")
                        .asText();
    }

    String createUser(String suffix, String... teams) {
        String user = name + "-" + suffix;
        GiteaRepo.createUser(user, PASSWORD);
        for (String team : teams) {
            GiteaRepo.api("PUT", team + "/members/" + user, null);
        }
        return user;
    }

    String createCollaborator(String suffix, String permission, String... teams) {
        String user = createUser(suffix, teams);
        repo.repoApi("PUT", "/collaborators/" + user, Map.of("permission", permission));
        return user;
    }

    /** Creates an access token with the scopes that the manual lists. */
    static String createToken(String user) {
        Map<String, Object> token =
                Map.of("name", "postern", "scopes", List.of("write:repository", "write:issue", "read:organization"));
        HttpRequest request = HttpRequest.newBuilder(URI.create(GiteaRepo.URL + "/api/v1/users/" + user + "/tokens"))
                .POST(HttpRequest.BodyPublishers.ofString(Yaml.quote(token)))
                .header(
                        "Authorization",
                        "Basic " + Base64.getEncoder().encodeToString((user + ":" + PASSWORD).getBytes(UTF_8)))
                .header("Content-Type", "application/json")
                .build();
        try (HttpClient http = HttpClient.newHttpClient()) {
            return Json.parseTree(http.sendAsync(request, HttpResponse.BodyHandlers.ofString())
                            .join()
                            .body())
                    .required("sha1")
                    .asText();
        }
    }
}
