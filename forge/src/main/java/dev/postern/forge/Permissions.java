package dev.postern.forge;

import java.util.Map;
import java.util.TreeMap;

/** What a GitHub App's token is asked for. Other credentials have what they have. */
public record Permissions(Map<String, String> levels) {
    public static final Permissions READ = new Permissions(Map.of("contents", "read"));
    public static final Permissions PUSH = new Permissions(Map.of("contents", "write"));
    public static final Permissions PROPOSE = new Permissions(Map.of("contents", "read", "pull_requests", "write"));

    public static final Permissions ISSUES = new Permissions(Map.of("issues", "write"));
    public static final Permissions REVIEWS = new Permissions(Map.of("pull_requests", "read"));
    public static final Permissions CHECKS =
            REVIEWS.and(new Permissions(Map.of("checks", "read", "statuses", "read", "actions", "read")));

    /** GitHub rejects a push that changes a workflow without this. */
    public static final Permissions WORKFLOWS = new Permissions(Map.of("workflows", "write"));

    public Permissions and(Permissions other) {
        Map<String, String> both = new TreeMap<>(levels);
        other.levels.forEach(
                (scope, level) -> both.merge(scope, level, (ours, theirs) -> ours.equals("write") ? ours : theirs));
        return new Permissions(both);
    }
}
