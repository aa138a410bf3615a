package dev.postern.supervisor.guidance;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import dev.postern.common.text.Json;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A rule or a skill, split into its front matter and its text. Each field is read as one line of text, and not as YAML,
 * because the agent CLIs accept front matter that is not valid YAML, such as a description with a colon.
 */
record MarkdownFile(Map<String, String> fields, String body) {
    private static final Pattern FRONT_MATTER = Pattern.compile("(?sm)---[ \\t]*\\n(.*?)^---[ \\t]*$");
    private static final Pattern FIELD_START = Pattern.compile("(?m)^(?=[\\w-]+ *:)");
    private static final Pattern BLOCK_MARKER = Pattern.compile("[|>][-+\\d]*");

    static MarkdownFile parse(String text) {
        Matcher frontMatter = FRONT_MATTER.matcher(text);
        if (!frontMatter.lookingAt()) {
            return new MarkdownFile(Map.of(), text);
        }
        Map<String, String> fields = FIELD_START
                .splitAsStream(frontMatter.group(1))
                .map(field -> field.split(":", 2))
                .filter(parts -> parts.length == 2)
                .collect(toMap(parts -> parts[0].strip(), parts -> fold(parts[1]), (first, _) -> first));
        return new MarkdownFile(fields, text.substring(frontMatter.end()));
    }

    /** Is empty if the field is missing. The items of a list are separated by commas. */
    String field(String name) {
        return fields.getOrDefault(name, "");
    }

    private static String fold(String value) {
        List<String> lines = value.lines()
                .map(String::strip)
                .filter(line -> !line.isEmpty()
                        && !line.startsWith("#")
                        && !BLOCK_MARKER.matcher(line).matches())
                .toList();
        return lines.stream().allMatch(line -> line.startsWith("- "))
                ? lines.stream().map(item -> unquote(item.substring(2).strip())).collect(joining(", "))
                : unquote(String.join(" ", lines));
    }

    private static String unquote(String value) {
        if (value.matches("'.*'")) {
            return value.substring(1, value.length() - 1).replace("''", "'");
        }
        // An escape can stand for half a character, which could not be written as UTF-8.
        return value.startsWith("\"")
                ? Json.parse(value, String.class).orElse(value).replaceAll("\\p{Cs}", "")
                : value;
    }
}
