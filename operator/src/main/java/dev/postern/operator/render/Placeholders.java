package dev.postern.operator.render;

import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Fills {@code {name}} from an Agent's parameters. */
final class Placeholders {
    private static final Pattern PLACEHOLDER = Pattern.compile("\\{([A-Za-z0-9_.-]+)}");

    private Placeholders() {}

    /**
     * One pass, so a value is never searched for placeholders. It stops early once the result is longer than
     * {@code limit} chars, so that a large value named many times cannot exhaust the operator's memory.
     */
    static String fill(String template, Map<String, String> parameters, UnaryOperator<String> escape, int limit) {
        StringBuilder filled = new StringBuilder();
        Matcher placeholder = PLACEHOLDER.matcher(template);
        while (filled.length() <= limit && placeholder.find()) {
            String name = placeholder.group(1);
            String value = name.startsWith(Repos.BROKER_CREDENTIAL) ? null : parameters.get(name);
            placeholder.appendReplacement(
                    filled, Matcher.quoteReplacement(value == null ? placeholder.group() : escape.apply(value)));
        }
        return filled.length() > limit
                ? filled.toString()
                : placeholder.appendTail(filled).toString();
    }
}
