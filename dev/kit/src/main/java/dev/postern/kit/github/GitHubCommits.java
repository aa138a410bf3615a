package dev.postern.kit.github;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.postern.kit.Command;
import dev.postern.kit.Server;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;

/** The stand-in's commit statuses, and the commits that it creates through the API. */
public final class GitHubCommits {
    public static final String APP_NAME = "postern-app[bot]";
    public static final String APP_EMAIL = "4242+postern-app[bot]@users.noreply.github.com";

    private final Path root;
    private final List<Status> statuses = new CopyOnWriteArrayList<>();

    public record Status(String commit, String context, String state, String description) {}

    GitHubCommits(Path root) {
        this.root = root;
    }

    public List<Status> statuses() {
        return List.copyOf(statuses);
    }

    Server.Response addStatus(String commit, JsonNode fields, OpenApi operation) {
        statuses.add(new Status(
                commit,
                fields.path("context").asText(),
                fields.path("state").asText(),
                fields.path("description").asText()));
        return Server.Response.json(201, operation.minimalReply(201));
    }

    /** GitHub signs only for an App, and only a commit that names no author, committer or signature. The signature is not simulated. */
    Server.Response create(String repo, JsonNode fields, boolean byApp, OpenApi operation) {
        List<String> command = new ArrayList<>(List.of(
                "git",
                "--git-dir",
                repo + ".git",
                "commit-tree",
                fields.path("tree").asText(),
                "-m",
                fields.path("message").asText()));
        fields.path("parents").forEach(parent -> command.addAll(List.of("-p", parent.asText())));
        Command git = Command.run(
                root,
                Map.of(
                        "GIT_AUTHOR_NAME",
                        APP_NAME,
                        "GIT_AUTHOR_EMAIL",
                        APP_EMAIL,
                        "GIT_COMMITTER_NAME",
                        "GitHub",
                        "GIT_COMMITTER_EMAIL",
                        "noreply@github.com"),
                command.toArray(String[]::new));
        if (git.exitCode() != 0) {
            return GitHubPulls.invalid("Tree SHA does not exist");
        }
        boolean isSigned =
                byApp && Stream.of("author", "committer", "signature").noneMatch(fields::has);
        ObjectNode reply = operation.minimalReply(201).put("sha", git.output().strip());
        reply.withObject("/author").put("name", APP_NAME).put("email", APP_EMAIL);
        reply.withObject("/verification").put("verified", isSigned).put("reason", isSigned ? "valid" : "unsigned");
        return Server.Response.json(201, reply);
    }
}
