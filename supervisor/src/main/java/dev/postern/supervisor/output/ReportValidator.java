package dev.postern.supervisor.output;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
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
                                        "blocked if you could not finish, or need an answer from a person"),
                                "title",
                                text("If done: the pull request's title"),
                                "reason",
                                text("If blocked: why, and what a person should do or answer"),
                                "reply",
                                text(
                                        "If the prompt ends with an instruction or a question from a person: your reply to them, in Markdown"),
                                "answers",
                                Map.of(
                                        "type",
                                        "array",
                                        "description",
                                        "If the prompt has review threads: your answer to each",
                                        "items",
                                        Map.of(
                                                "type",
                                                "object",
                                                "required",
                                                List.of("thread", "text"),
                                                "properties",
                                                Map.of(
                                                        "thread",
                                                        Map.of("type", "integer"),
                                                        "text",
                                                        text("In Markdown")))),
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
                            "the agent is blocked: " + report.path("reason").asText("it gave no reason"))
                    .withResult(report);
        }
        if (!status.equals("done")) {
            return AgentOutcome.failed("the agent ended without reporting a result");
        }
        List<String> missing = keys().stream()
                .filter(key -> report.path("summary").path(key).asText("").isBlank())
                .toList();
        if (!report.has("summary") && (report.has("reply") || report.has("answers"))) {
            return AgentOutcome.succeeded("").withResult(report);
        }
        if (!languages.isEmpty() && !missing.isEmpty()) {
            return AgentOutcome.failed("the agent's result has no summary in " + String.join(", ", missing));
        }
        String title = Text.singleLine(report.path("title").asText(""));
        return AgentOutcome.succeeded((title.isEmpty() ? "" : "Title: " + title + "\n\n")
                        + keys().stream()
                                .map(key -> (keys().size() > 1 ? "**" + key + "**\n\n" : "")
                                        + report.path("summary").path(key).asText(""))
                                .collect(joining("\n\n")))
                .withResult(report);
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

    private static Map<String, String> text(String description) {
        return Map.of("type", "string", "description", description);
    }
}
