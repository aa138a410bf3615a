package dev.postern.common.text;

import static java.util.stream.Collectors.joining;

import com.google.re2j.Pattern;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Globs for names. A star matches any characters, also a slash, and a question mark matches one. Case is ignored. */
public final class Globs {
    private Globs() {}

    public static Pattern compile(String glob) {
        String expression = Stream.of(glob.replaceAll("\\*+", "*").split(""))
                .map(character -> switch (character) {
                    case "*" -> ".*";
                    case "?" -> ".";
                    default -> Pattern.quote(character);
                })
                .collect(joining());
        return Pattern.compile(expression, Pattern.CASE_INSENSITIVE);
    }

    public static boolean anyMatches(List<String> globs, String name) {
        return anyOf(globs).test(name);
    }

    /** Compiles the globs once, for many names. */
    public static Predicate<String> anyOf(List<String> globs) {
        List<Pattern> patterns = globs.stream().map(Globs::compile).toList();
        return name -> patterns.stream().anyMatch(pattern -> pattern.matches(name));
    }
}
