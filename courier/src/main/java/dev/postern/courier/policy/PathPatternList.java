package dev.postern.courier.policy;

import java.text.Normalizer;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/**
 * Patterns in gitignore syntax, matched without regard to case. A path is matched both literally and as macOS or
 * Windows would normalize it.
 */
public final class PathPatternList {
    private static final Pattern GIT_FOLDER = Pattern.compile("(^|/)(\\.git|git~1)(/|:|$)");
    private static final Pattern FINAL_DOTS_AND_SPACES = Pattern.compile("(?<=[^./ ])[. ]++(?=/|\\z)");
    private static final Pattern INVISIBLE = Pattern.compile("\\p{Cf}");
    private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}]");

    private final List<PathPattern> lastFirst;

    public PathPatternList(List<String> rules) {
        lastFirst = rules.reversed().stream()
                .map(rule -> PathPattern.parse(fold(rule)))
                .toList();
    }

    /** Whether the path matches on at least one file system. Use this for a list that denies. */
    public boolean mayContain(String path) {
        return matches(literal(path)) || matches(normalized(path));
    }

    /** Whether the path matches on every file system. Use this for a list that allows. */
    boolean surelyContains(String path) {
        return matches(literal(path)) && matches(normalized(path));
    }

    private boolean matches(String seen) {
        // Every entry is treated as a folder, so that `keys/` also matches a link or a gitlink of that name.
        List<String> names = PathPattern.names(seen);
        return lastFirst.stream()
                .filter(rule -> rule.matches(names))
                .findFirst()
                .map(PathPattern::includes)
                .orElse(false);
    }

    /** Detects the spellings of {@code .git} on macOS and Windows, which git's fsck rejects and JGit's accepts. */
    static boolean namesGitFolder(String path) {
        return GIT_FOLDER.matcher(normalized(path)).find();
    }

    /** Windows drops final dots and spaces, and splits at a backslash. */
    private static String normalized(String path) {
        return literal(
                FINAL_DOTS_AND_SPACES.matcher(fold(path).replace('\\', '/')).replaceAll(""));
    }

    /** A control character must not stop a wildcard. */
    private static String literal(String path) {
        return CONTROL.matcher(path.toLowerCase(Locale.ROOT)).replaceAll("?");
    }

    /** macOS ignores case, composition and invisible characters. */
    private static String fold(String text) {
        return INVISIBLE
                .matcher(Normalizer.normalize(text, Normalizer.Form.NFKC))
                .replaceAll("")
                .toLowerCase(Locale.ROOT);
    }
}
