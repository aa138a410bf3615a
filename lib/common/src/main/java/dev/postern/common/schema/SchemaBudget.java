package dev.postern.common.schema;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.ExecutionConfig;
import com.networknt.schema.ExecutionContext;
import com.networknt.schema.regex.RegularExpression;
import dev.postern.common.text.Json;
import dev.postern.common.text.Text;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Counts the validator's steps, and stops it at a limit. The library has no such setting, so it is given a schema, a
 * context and texts that count how often it reads them.
 */
final class SchemaBudget {
    private static final int MAX_PATTERN_CHARS = 4096;
    private static final int CHARS_PER_STEP = 100;

    /** Problems stay in memory until the check ends. */
    private static final int STEPS_PER_PROBLEM = 4;

    private final String unit;
    private final int limit;
    private long spentChars;

    static final class Exceeded extends RuntimeException {
        Exceeded(long limit, String unit) {
            super(Text.pastLimit(limit, unit));
        }
    }

    SchemaBudget(int limit, String unit) {
        this.limit = limit;
        this.unit = unit;
    }

    private void spend(long steps) {
        spendChars(steps * CHARS_PER_STEP);
    }

    private void spendChars(long chars) {
        spentChars += chars;
        if (spentChars > (long) limit * CHARS_PER_STEP) {
            throw new Exceeded(limit, unit);
        }
    }

    /** A copy, in which compiling an object costs a step for each of its keywords. */
    JsonNode metered(JsonNode schema) {
        if (schema.isArray()) {
            ArrayNode items = Json.MAPPER.createArrayNode();
            schema.forEach(item -> items.add(metered(item)));
            return items;
        }
        if (!schema.isObject()) {
            return schema;
        }
        Map<String, JsonNode> keywords = new LinkedHashMap<>() {
            @Override
            public Set<Map.Entry<String, JsonNode>> entrySet() {
                spend(1L
                        + values().stream()
                                .mapToInt(value -> value.isArray() ? 1 + value.size() : 1)
                                .sum());
                return super.entrySet();
            }
        };
        schema.forEachEntry((name, value) -> keywords.put(name, metered(value)));
        return new ObjectNode(Json.MAPPER.getNodeFactory(), keywords);
    }

    /** A keyword asks for the configuration when it is applied, and whether to fail fast when it finds a problem. */
    ExecutionContext context(ExecutionConfig config) {
        return new ExecutionContext(config) {
            @Override
            public ExecutionConfig getExecutionConfig() {
                spend(1);
                return super.getExecutionConfig();
            }

            @Override
            public boolean isFailFast() {
                spend(STEPS_PER_PROBLEM);
                return super.isFailFast();
            }
        };
    }

    /** JSON Schema has lookaheads, so its patterns need an engine that backtracks. */
    RegularExpression pattern(String expression) {
        if (expression.length() > MAX_PATTERN_CHARS) {
            throw new Exceeded(MAX_PATTERN_CHARS, "characters in a pattern");
        }
        spendChars(expression.length());
        Pattern pattern = Pattern.compile(expression);
        return text -> pattern.matcher(new MeteredText(text)).find();
    }

    private final class MeteredText implements CharSequence {
        private final String text;

        MeteredText(String text) {
            this.text = text;
        }

        @Override
        public char charAt(int index) {
            spendChars(1);
            return text.charAt(index);
        }

        @Override
        public int length() {
            return text.length();
        }

        @Override
        public CharSequence subSequence(int start, int end) {
            return new MeteredText(text.substring(start, end));
        }

        @Override
        public String toString() {
            return text;
        }
    }
}
