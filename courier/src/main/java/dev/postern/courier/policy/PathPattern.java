package dev.postern.courier.policy;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.eclipse.jgit.ignore.FastIgnoreRule;
import org.jspecify.annotations.Nullable;

/**
 * One gitignore pattern. Matching takes at most the product of the pattern's length and the path's. JGit's own matcher
 * backtracks, and takes hours on a pattern with a dozen wildcards.
 *
 * @param includes false for a rule that starts with {@code !}
 */
record PathPattern(boolean includes, List<Part<String>> parts) {
    private static final Pattern TOKEN = Pattern.compile("(?s)\\[[!^]?+]?+(?:\\[:[a-z]++:]|\\\\.|[^]])*+]|\\\\.|.");

    /** @param test for one element, or null for a wildcard, which takes any number of them */
    private record Part<T>(@Nullable Predicate<T> test) {
        static <T> Part<T> wildcard() {
            return new Part<>(null);
        }
    }

    /** A final slash makes no difference, since every entry is treated as a folder. */
    static PathPattern parse(String line) {
        boolean includes = !line.startsWith("!");
        String rule = line.substring(includes ? 0 : 1)
                .replaceFirst("(?<!\\\\) ++\\z", "")
                .replaceFirst("/\\z", "");
        List<String> names = names(rule);
        List<Part<String>> parts = new ArrayList<>();
        if (names.isEmpty()) {
            return new PathPattern(includes, List.of(new Part<>(_ -> false)));
        }
        if (!rule.contains("/")) {
            parts.add(Part.wildcard());
        }
        for (int i = 0; i < names.size(); i++) {
            // At the end, ** means what is inside a folder, and not that folder itself.
            parts.add(names.get(i).equals("**") && i < names.size() - 1 ? Part.wildcard() : name(names.get(i)));
        }
        // What matches a folder matches all that is inside it.
        parts.add(Part.wildcard());
        return new PathPattern(includes, parts);
    }

    static List<String> names(String path) {
        return Stream.of(path.split("/")).filter(name -> !name.isEmpty()).toList();
    }

    boolean matches(List<String> names) {
        return matches(parts, names);
    }

    private static Part<String> name(String glob) {
        if (glob.chars().noneMatch(character -> "*?[\\".indexOf(character) >= 0)) {
            return new Part<>(glob::equals);
        }
        List<Part<Integer>> characters = TOKEN.matcher(glob)
                .results()
                .map(token -> character(token.group()))
                .toList();
        return new Part<>(name -> matches(characters, name.codePoints().boxed().toList()));
    }

    private static Part<Integer> character(String token) {
        if (token.length() > 1 && token.startsWith("[")) {
            FastIgnoreRule set = new FastIgnoreRule(token);
            return new Part<>(character -> set.isMatch(Character.toString(character), false));
        }
        int literal = token.codePointBefore(token.length());
        return switch (token) {
            case "*" -> Part.wildcard();
            case "?" -> new Part<>(_ -> true);
            default -> new Part<>(character -> character == literal);
        };
    }

    /**
     * After a mismatch only the latest wildcard consumes more, since it can consume whatever an earlier one could have.
     */
    private static <T> boolean matches(List<Part<T>> parts, List<T> elements) {
        int part = 0;
        int element = 0;
        int afterWildcard = -1;
        int takenUpTo = 0;
        while (element < elements.size()) {
            Predicate<T> test = part < parts.size() ? parts.get(part).test() : _ -> false;
            if (test == null) {
                afterWildcard = ++part;
                takenUpTo = element;
            } else if (test.test(elements.get(element))) {
                part++;
                element++;
            } else if (afterWildcard >= 0) {
                part = afterWildcard;
                element = ++takenUpTo;
            } else {
                return false;
            }
        }
        return parts.subList(part, parts.size()).stream().allMatch(rest -> rest.test() == null);
    }
}
