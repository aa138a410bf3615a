package dev.postern.protocol.plan;

import dev.postern.protocol.event.Activity;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the supervisor does with the agent's output.
 *
 * @param select empty to select every line
 * @param selectInLog whether the log, too, gets only what is selected
 * @param schema the JSON Schema that the result must match
 */
public record OutputPlan(
        Format format,
        List<Selector> select,
        boolean selectInLog,
        List<Watch> watch,
        @Nullable String schema) {
    public static final OutputPlan DEFAULT = new OutputPlan(Format.STREAM_JSON, List.of(), false, List.of(), null);

    public enum Format {
        TEXT,
        JSON,
        STREAM_JSON
    }

    /** A field that is null matches anything. */
    public record Selector(
            Activity.@Nullable Kind event,
            @Nullable String tool,
            @Nullable String role,
            @Nullable String contains) {
        public boolean matches(String line, List<Activity> activities) {
            boolean anyLine = event == null && tool == null && role == null;
            return (contains == null || line.contains(contains))
                    && (anyLine || activities.stream().anyMatch(this::matches));
        }

        private boolean matches(Activity activity) {
            return (event == null || event == activity.kind())
                    && (tool == null || tool.equalsIgnoreCase(activity.tool()))
                    && (role == null || role.equalsIgnoreCase(activity.role()));
        }
    }

    /** @param path as the recipe has it: absolute, or relative to the workspace */
    public record Watch(String event, String path) {}
}
