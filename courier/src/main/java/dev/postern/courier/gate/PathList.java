package dev.postern.courier.gate;

import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.eclipse.jgit.ignore.FastIgnoreRule;

/** Rules in gitignore syntax, matched as the most lenient file system would see a path. */
final class PathList {
    private static final Pattern GIT_FOLDER = Pattern.compile("(^|/)(\\.git|git~1)(/|:|$)");
    private static final Pattern PLAIN = Pattern.compile("[\\w/-]+(\\.[\\w/-]*[\\w-])*");

    private final List<FastIgnoreRule> lastFirst;

    PathList(List<String> rules) {
        lastFirst = rules.reversed().stream()
                .map(rule -> new FastIgnoreRule(fold(rule)))
                .toList();
    }

    boolean contains(String path) {
        String seen = asSeen(path);
        // Every entry passes for a folder, so that `keys/` also holds for a link or a gitlink of that name.
        return lastFirst.stream()
                .filter(rule -> rule.isMatch(seen, true))
                .findFirst()
                .map(FastIgnoreRule::getResult)
                .orElse(false);
    }

    /** The spellings of {@code .git} on macOS and Windows, which git's fsck rejects and JGit's does not. */
    static boolean namesGitFolder(String path) {
        return GIT_FOLDER.matcher(asSeen(path)).find();
    }

    /** Windows drops final dots and spaces and splits at a backslash. A control character must not stop a wildcard. */
    private static String asSeen(String path) {
        return PLAIN.matcher(path).matches()
                ? path.toLowerCase(Locale.ROOT)
                : fold(path)
                        .replace('\\', '/')
                        .replaceAll("(?<=[^./ ])[. ]+(?=/|\\z)", "")
                        .replaceAll("[\\p{Cc}\\p{Zl}\\p{Zp}]", "?");
    }

    /** macOS ignores case, composition and invisible characters. */
    private static String fold(String text) {
        return java.text.Normalizer.normalize(text, java.text.Normalizer.Form.NFKC)
                .replaceAll("\\p{Cf}", "")
                .toLowerCase(Locale.ROOT);
    }
}
