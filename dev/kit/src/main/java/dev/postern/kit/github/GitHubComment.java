package dev.postern.kit.github;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.postern.kit.Server;
import java.time.Instant;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A comment or a review on the stand-in. */
public final class GitHubComment {
    final long id;
    final int issue;
    final String user;

    private final GitHubIssues issues;
    private final Instant created;
    private final Set<String> reactions = ConcurrentHashMap.newKeySet();
    private volatile String body;
    private volatile Instant updated;
    private volatile @Nullable String editor;

    GitHubComment(GitHubIssues issues, long id, int issue, String user, String body) {
        this.issues = issues;
        this.id = id;
        this.issue = issue;
        this.user = user;
        this.body = body;
        this.created = issues.touch(issue);
        this.updated = created;
    }

    public long id() {
        return id;
    }

    public String body() {
        return body;
    }

    public Set<String> reactions() {
        return Set.copyOf(reactions);
    }

    public void edit(String by, String text) {
        body = text;
        editor = by;
        updated = issues.touch(issue);
    }

    /** A reaction moves the time of the last update, although it is no edit. */
    public boolean react(String content) {
        updated = issues.tick();
        return reactions.add(content);
    }

    Instant created() {
        return created;
    }

    Instant updated() {
        return updated;
    }

    ObjectNode describe(String schema) {
        ObjectNode described = OpenApi.minimalInstance(schema)
                .put("id", id)
                .put("node_id", Long.toString(id))
                .put("body", body)
                .put("html_url", "https://example.com/acme/app/issues/" + issue + "#issuecomment-" + id)
                .put("created_at", created.toString())
                .put("updated_at", updated.toString());
        return described.set(
                "user",
                OpenApi.minimalInstance("simple-user")
                        .put("login", user)
                        .put("type", user.endsWith("[bot]") ? "Bot" : "User"));
    }

    ObjectNode describeEdit() {
        ObjectNode node =
                Server.JSON.createObjectNode().put("lastEditedAt", editor == null ? null : updated.toString());
        return editor == null
                ? node.putNull("editor")
                : node.set("editor", Server.JSON.createObjectNode().put("login", editor));
    }
}
