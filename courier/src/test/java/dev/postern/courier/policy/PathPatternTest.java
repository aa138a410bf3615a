package dev.postern.courier.policy;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.kit.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PathPatternTest {
    private static final List<String> OF_RULES = List.of(
            "a",
            "b",
            ".",
            "/",
            "/",
            "*",
            "*",
            "/**/",
            "?",
            "[ab]",
            "[!a]",
            "[a-c]",
            "[[:digit:]]",
            "[]a]",
            "\\*",
            "\\[",
            "\\ ",
            " ",
            "1");
    private static final List<String> NAMES =
            List.of("a", "b", "ab", "aab", "a.b", "1", "a1", "*", "[", "]", "a b", "a ", "c");

    private static String joined(Random random, List<String> parts, String separator) {
        return random.ints(random.nextInt(1, 5), 0, parts.size())
                .mapToObj(parts::get)
                .collect(joining(separator));
    }

    /** Each rule has a folder of its own, so that one call of git answers for all. */
    @Test
    void matchesWhatGitIgnores(@TempDir Path repo) throws IOException {
        Random random = new Random(5);
        List<String> paths = new ArrayList<>();
        List<String> ours = new ArrayList<>();
        for (int i = 0; i < 1000; i++) {
            String rule = "a".repeat(random.nextInt(2)) + joined(random, OF_RULES, "");
            // Git matches nothing with an empty name, and ours take every entry for a folder.
            if (rule.contains("//") || rule.strip().endsWith("/")) {
                continue;
            }
            Path folder = Files.createDirectory(repo.resolve("r" + i + "-" + rule.replaceAll("[/\\\\]", "_")));
            Files.writeString(folder.resolve(".gitignore"), rule + "\n");
            for (int j = 0; j < 20; j++) {
                String path = joined(random, NAMES, "/");
                paths.add(folder.getFileName() + "/" + path);
                if (PathPattern.parse(rule).matches(PathPattern.names(path))) {
                    ours.add(paths.getLast());
                }
            }
        }
        Files.writeString(repo.resolve("paths"), String.join("\0", paths));

        String git = Command.sh(repo, "git init -q --template=; git check-ignore --stdin -z < paths");

        assertThat(ours).hasSizeGreaterThan(1000).containsExactly(git.split("\0"));
    }

    /** A matcher that backtracks would never return. */
    @Test
    void aPatternWithManyWildcardsIsMatched() {
        PathPatternList rules = new PathPatternList(List.of("*a".repeat(400) + "b", "**/a/".repeat(150) + "b"));

        assertThat(rules.mayContain("a".repeat(1000))).isFalse();
        assertThat(rules.mayContain("a/".repeat(1000) + "c")).isFalse();
        assertThat(rules.mayContain("a".repeat(1000) + "b")).isTrue();
        assertThat(rules.mayContain("a/".repeat(1000) + "b")).isTrue();
    }

    @Test
    void aLaterNegationTakesPrecedence() {
        PathPatternList rules = new PathPatternList(List.of("keys/", "!keys/public/**"));

        assertThat(rules.mayContain("app/keys/a")).isTrue();
        assertThat(rules.mayContain("keys/public")).isTrue();
        assertThat(rules.mayContain("keys/public/a")).isFalse();
    }
}
