package dev.postern.kit;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The scripted replies for the tasks in {@code docs/tutorial.md}. */
final class TutorialModel {
    /** Its first round misplaces the parentheses, which fails the project's test. */
    private static final ScriptedModel QUANTITIES = new ScriptedModel(
                    rewriteTotal("format(items.reduce((cents, item) => (cents + item.cents) * item.quantity, 0))"),
                    "The total now counts quantities.")
            .thenAfterFeedback(
                    rewriteTotal("format(items.reduce((cents, item) => cents + item.cents * item.quantity, 0))"),
                    "Title: Count quantities in the total\n\nEach price is now multiplied by its quantity.");

    private static final ScriptedModel QUESTION = new ScriptedModel(
            List.of(ScriptedModel.ToolCall.structuredOutput(
                    Map.of("status", "blocked", "reason", "What should an empty cart show?"))),
            "");

    private static final ScriptedModel EMPTY_CART = new ScriptedModel(
            Stream.concat(
                            rewriteTotal(
                                    "items.length === 0 ? 'Empty' : format(items.reduce((cents, item) => cents + item.cents, 0))")
                                    .stream(),
                            Stream.of(ScriptedModel.ToolCall.structuredOutput(Map.of(
                                    "status", "done",
                                    "title", "Show an empty cart as Empty",
                                    "summary", Map.of("text", "A cart without items shows the word Empty."),
                                    "reply", "An empty cart now shows the word Empty."))))
                    .toList(),
            "");

    private static final ScriptedModel NODE_VERSION = new ScriptedModel(
            List.of(ScriptedModel.ToolCall.bash("echo 24 > .nvmrc")),
            "Title: Use Node 24\n\n`.nvmrc` now names Node 24.");

    private TutorialModel() {}

    /** Returns empty if the prompt is not one of the tutorial's. */
    static Optional<ScriptedModel> forPrompt(String prompt) {
        if (prompt.contains("ignores quantities")) {
            return Optional.of(QUANTITIES);
        }
        if (prompt.contains("An empty cart looks odd")) {
            return Optional.of(prompt.contains("What to do now") ? EMPTY_CART : QUESTION);
        }
        return Optional.of(NODE_VERSION).filter(_ -> prompt.contains("Use Node 24 in .nvmrc"));
    }

    private static List<ScriptedModel.ToolCall> rewriteTotal(String expression) {
        return List.of(
                ScriptedModel.ToolCall.read("total.js"),
                ScriptedModel.ToolCall.write(
                        "total.js",
                        "const { format } = require('money');\n\nexports.total = (items) => " + expression + ";\n"));
    }
}
