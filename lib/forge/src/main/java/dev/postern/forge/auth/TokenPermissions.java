package dev.postern.forge.auth;

import java.util.Map;
import java.util.TreeMap;

/** What a GitHub App's token is asked for. Other credentials have what they have. */
public record TokenPermissions(Map<String, String> levels) {
    public static final TokenPermissions READ = new TokenPermissions(Map.of("contents", "read"));
    public static final TokenPermissions PUSH = new TokenPermissions(Map.of("contents", "write"));
    public static final TokenPermissions PROPOSE =
            new TokenPermissions(Map.of("contents", "read", "pull_requests", "write"));

    public static final TokenPermissions ISSUES = new TokenPermissions(Map.of("issues", "write"));
    public static final TokenPermissions REVIEWS = new TokenPermissions(Map.of("pull_requests", "read"));
    public static final TokenPermissions CHECKS =
            REVIEWS.and(new TokenPermissions(Map.of("checks", "read", "statuses", "read", "actions", "read")));

    /** GitHub rejects a push that changes a workflow without this. */
    public static final TokenPermissions WORKFLOWS = new TokenPermissions(Map.of("workflows", "write"));

    public TokenPermissions and(TokenPermissions other) {
        Map<String, String> both = new TreeMap<>(levels);
        other.levels.forEach(
                (scope, level) -> both.merge(scope, level, (ours, theirs) -> ours.equals("write") ? ours : theirs));
        return new TokenPermissions(both);
    }
}
