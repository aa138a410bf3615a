package dev.postern.supervisor.output;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.postern.agents.spi.AgentOutcome;
import dev.postern.common.text.Json;
import dev.postern.common.text.Text;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Checks the report that a model is asked to end with: done, with a summary in each language, or blocked, with a reason.
 *
 * @param languages empty to let the model choose one language
 */
public record ReportValidator(List<String> languages) implements ResultValidator {

    private static final String ANY_LANGUAGE = "text";

    @Override
    public JsonNode schema() {
        Map<String, Object> summaries = new HashMap<>();
        keys().forEach(key -> summaries.put(
                key,
                text(
                        languages.isEmpty()
                                ? "What you changed and why"
                                : "What you changed and why, in the language " + key)));
        return Json.MAPPER.valueToTree(Map.of(
                "type", "object",
                "required", List.of("status"),
                "properties",
                        Map.of(
                                "status",
                                Map.of(
                                        "enum",
                                        List.of("done", "blocked"),
                                        "type",
                                        "string",
                                        "description",
                                        "blocked if you could not finish"),
                                "title",
                                text("If done: the pull request's title"),
                                "reason",
                                text("If blocked: why, and what a person should do"),
                                "summary",
                                Map.of(
                                        "type",
                                        "object",
                                        "description",
                                        "If done: the pull request's description, in Markdown",
                                        "properties",
                                        summaries,
                                        "required",
                                        keys()))));
    }

    @Override
    public AgentOutcome validate(AgentOutcome reported) {
        JsonNode report = reported.resultOrSummary();
        String status = report.path("status").asText();
        if (status.equals("blocked")) {
            return AgentOutcome.failed(
                    "the agent is blocked: " + report.path("reason").asText("it gave no reason"));
        }
        if (!status.equals("done")) {
            return AgentOutcome.failed("the agent ended without reporting a result");
        }
        List<String> missing = keys().stream()
                .filter(key -> report.path("summary").path(key).asText("").isBlank())
                .toList();
        if (!languages.isEmpty() && !missing.isEmpty()) {
            return AgentOutcome.failed("the agent's result has no summary in " + String.join(", ", missing));
        }
        String title = Text.singleLine(report.path("title").asText(""));
        return AgentOutcome.succeeded((title.isEmpty() ? "" : "Title: " + title + "\n\n")
                + keys().stream()
                        .map(key -> (keys().size() > 1 ? "**" + key + "**\n\n" : "")
                                + report.path("summary").path(key).asText(""))
                        .collect(joining("\n\n")));
    }

    private List<String> keys() {
        return languages.isEmpty() ? List.of(ANY_LANGUAGE) : languages;
    }

    private static Map<String, String> text(String description) {
        return Map.of("type", "string", "description", description);
    }
}
