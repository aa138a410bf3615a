package dev.postern.protocol.plan;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a run may deliver. Paths are in gitignore syntax, and patterns in RE2's.
 *
 * @param maxLines the limit on added and deleted lines together
 */
public record Policy(
        @Nullable Integer maxFiles,
        @Nullable Integer maxLines,
        List<String> denyPaths,
        List<String> allowPaths,
        List<String> denyPatterns) {
    public static final Policy DEFAULT = new Policy(null, null, List.of(), List.of(), List.of());

    /** Paths that are refused even if the recipe has no policy. */
    public record Denial(String rule, List<String> paths) {}

    /** CI reads most of its files only at the root. An agent CLI reads its configuration in any folder that it works in. */
    public static final List<Denial> BUILT_IN = List.of(
            new Denial(
                    "CI definitions",
                    List.of(
                            "/.github",
                            "/.gitea",
                            "/.forgejo",
                            "/.gitlab",
                            "*.gitlab-ci.yml",
                            "Jenkinsfile",
                            "Jenkinsfile.*",
                            "*.jenkinsfile",
                            "/.circleci",
                            "/.buildkite",
                            "/.tekton",
                            "/.teamcity",
                            "/.semaphore",
                            "/.woodpecker*",
                            "/.drone.*",
                            "/.travis.yml",
                            "/.cirrus.*",
                            "/appveyor.yml",
                            "/.appveyor.yml",
                            "/azure-pipelines*.yml",
                            "/azure-pipelines*.yaml",
                            "/.azure-pipelines",
                            "/bitbucket-pipelines.yml",
                            "/cloudbuild.yaml",
                            "/cloudbuild.yml",
                            "/buildspec.yml",
                            "/buildspec.yaml")),
            new Denial(
                    "agent configuration",
                    List.of(
                            ".claude",
                            ".claude.json",
                            ".claude-plugin",
                            ".mcp.json",
                            ".codex",
                            ".agents",
                            ".gemini",
                            ".opencode",
                            "opencode.json",
                            "opencode.jsonc",
                            ".cursor",
                            "**/.vscode/mcp.json")),
            new Denial(
                    "private key files",
                    List.of(
                            "id_rsa",
                            "id_dsa",
                            "id_ecdsa",
                            "id_ecdsa_sk",
                            "id_ed25519",
                            "id_ed25519_sk",
                            "*.key",
                            "*.ppk",
                            "*.p12",
                            "*.pfx",
                            "*.jks",
                            "*.keystore")),
            new Denial("submodule and LFS settings", List.of("/.gitmodules", "/.lfsconfig")));

    /** Returns the rules in words, for the agent. */
    public String describe() {
        List<String> rules = new ArrayList<>();
        BUILT_IN.forEach(denial ->
                rules.add("Do not add, change or delete " + denial.rule() + ": " + String.join(" ", denial.paths())));
        rules.add("Do not change a submodule or a file in Git LFS, or commit a nested repository.");
        rules.add("Put no credential or secret in a file, a commit message or your summary.");
        if (!denyPaths.isEmpty()) {
            rules.add("Do not add, change or delete: " + String.join(" ", denyPaths));
        }
        if (!allowPaths.isEmpty()) {
            rules.add("As exceptions, you may change: " + String.join(" ", allowPaths));
        }
        denyPatterns.forEach(pattern -> rules.add("Do not add or delete a line that matches: " + pattern));
        if (maxFiles != null) {
            rules.add("The whole pull request may change at most " + maxFiles + " files.");
        }
        if (maxLines != null) {
            rules.add("The whole pull request may add and delete at most " + maxLines + " lines in all.");
        }
        return "Nothing is delivered if any commit breaks a rule, even if a later commit undoes it. Paths are in gitignore syntax.\n- "
                + String.join("\n- ", rules) + "\n";
    }
}
