package dev.postern.supervisor.output;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.postern.agents.spi.AgentOutcome;
import dev.postern.common.text.Json;
import dev.postern.common.text.Text;
import dev.postern.protocol.event.AgentReply;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/**
 * Checks the report that a model is asked to end with: done, with a summary in each language, or blocked, with a reason.
 *
 * @param languages empty to let the model choose one language
 */
public record ReportValidator(List<String> languages) implements ResultValidator {

    private static final String ANY_LANGUAGE = "text";

    /** The courier keeps less, so it sees the whole of any secret that it would otherwise cut through. */
    private static final int MAX_REPLY_CHARS = 16_000;

    /** It lacks the properties of {@code summary}, which depend on the languages. */
    private static final String SCHEMA = """
            {
              "type": "object",
              "required": ["status"],
              "properties": {
                "answers": {
                  "type": "array",
                  "description": "If the prompt has review threads: your answer to each",
                  "items": {
                    "type": "object",
                    "required": ["thread", "text"],
                    "properties": {
                      "text": { "type": "string", "description": "In Markdown" },
                      "thread": { "type": "integer" }
                    }
                  }
                },
                "reason": { "type": "string", "description": "If blocked: why, and what a person should do or answer" },
                "reply": {
                  "type": "string",
                  "description": "If the prompt ends with an instruction or a question from a person: your reply to them, in Markdown"
                },
                "status": {
                  "type": "string",
                  "enum": ["done", "blocked"],
                  "description": "blocked if you could not finish, or need an answer from a person"
                },
                "summary": { "type": "object", "description": "If done: the pull request's description, in Markdown" },
                "title": { "type": "string", "description": "If done: the pull request's title" }
              }
            }""";

    @Override
    public JsonNode schema() {
        JsonNode schema = Json.parseTree(SCHEMA);
        ObjectNode summary = schema.withObject("/properties/summary");
        for (String key : keys()) {
            summary.withArrayProperty("required").add(key);
            summary.withObjectProperty("properties")
                    .putObject(key)
                    .put("type", "string")
                    .put(
                            "description",
                            "What you changed and why" + (languages.isEmpty() ? "" : ", in the language " + key));
        }
        return schema;
    }

    @Override
    public AgentOutcome validate(AgentOutcome reported) {
        JsonNode report = reported.resultOrSummary();
        String status = report.path("status").asText();
        if (status.equals("blocked")) {
            String reason = report.path("reason").asText("it gave no reason");
            return AgentOutcome.failed("the agent is blocked: " + reason).withResult(report);
        }
        if (!status.equals("done")) {
            return AgentOutcome.failed("the agent ended without reporting a result");
        }
        if (!report.has("summary") && (report.has("reply") || report.has("answers"))) {
            return AgentOutcome.succeeded("").withResult(report);
        }
        List<String> missing = languages.stream()
                .filter(language -> summaryIn(report, language).isBlank())
                .toList();
        return missing.isEmpty()
                ? AgentOutcome.succeeded(toMarkdown(report)).withResult(report)
                : AgentOutcome.failed("the agent's result has no summary in " + String.join(", ", missing));
    }

    private String toMarkdown(JsonNode report) {
        String title = Text.singleLine(report.path("title").asText(""));
        String summaries = keys().stream()
                .map(key -> (keys().size() > 1 ? "**" + key + "**\n\n" : "") + summaryIn(report, key))
                .collect(joining("\n\n"));
        return title.isEmpty() ? summaries : "Title: " + title + "\n\n" + summaries;
    }

    private static String summaryIn(JsonNode report, String key) {
        return report.path("summary").path(key).asText("");
    }

    @Override
    public AgentReply replyIn(AgentOutcome validated) {
        JsonNode report = validated.result();
        Map<String, String> answers = new HashMap<>();
        report.path("answers")
                .forEach(answer -> answers.put(
                        answer.path("thread").asText(), answer.path("text").asText("")));
        String question = report.path("status").asText().equals("blocked")
                ? report.path("reason").asText("")
                : "";
        return new AgentReply(report.path("reply").asText(""), question, answers)
                .limitedTo(MAX_REPLY_CHARS, UnaryOperator.identity());
    }

    private List<String> keys() {
        return languages.isEmpty() ? List.of(ANY_LANGUAGE) : languages;
    }
}
