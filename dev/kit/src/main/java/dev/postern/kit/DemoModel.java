package dev.postern.kit;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The model server of the demos. Its scripted replies fix a typo in {@code greet.sh}, or move a service to Node 24. The arguments of {@code main} are
 * the address and the port.
 */
public final class DemoModel {
    /** Its first round fixes the spelling, but fails the demo's test for a greeting without a name. */
    public static final ScriptedModel SCRIPT = new ScriptedModel(
                    List.of(
                            ScriptedModel.ToolCall.bash("ls"),
                            ScriptedModel.ToolCall.read("greet.sh"),
                            ScriptedModel.ToolCall.write("greet.sh", "#!/bin/sh\necho \"Hello, $1!\"\n"),
                            ScriptedModel.ToolCall.bash(
                                    "git add greet.sh && git commit -m 'Spell the greeting correctly'")),
                    "The greeting said \"Helo\". It now says \"Hello\".")
            .thenAfterFeedback(
                    List.of(
                            ScriptedModel.ToolCall.write("greet.sh", "#!/bin/sh\necho \"Hello, ${1:-world}!\"\n"),
                            ScriptedModel.ToolCall.bash("git commit -am 'Greet the world if there is no name'")),
                    """
                    Title: Correct the greeting

                    `greet.sh` had two faults:

                    - It said **Helo**, and now says **Hello**.
                    - Without a name, it printed `Hello, !`. It now greets the world.""");

    private static final ScriptedModel QUESTION = new ScriptedModel(
            List.of(
                    ScriptedModel.ToolCall.read("greet.sh"),
                    ScriptedModel.ToolCall.structuredOutput(
                            Map.of("status", "blocked", "reason", "Should the greeting be **Hello** or **Hi**?"))),
            "");

    private static final ScriptedModel MOVE_TO_NODE = new ScriptedModel(
            List.of(
                    ScriptedModel.ToolCall.bash(
                            "sed -i 's/^20$/24/' .nvmrc && sed -i 's/node:20/node:24/' Dockerfile && git commit -am 'Move to Node 24'")),
            "The service now builds and runs on Node 24.");

    private static final ScriptedModel ALREADY_MOVED =
            new ScriptedModel(List.of(ScriptedModel.ToolCall.read(".nvmrc")), "This repository is already on Node 24.");

    private DemoModel() {}

    /** The prompt of a later run repeats what came before it, so the latest step of the conversation is tried first. */
    private static Server.Response handle(Server.Request request) {
        String prompt = request.json().at("/messages/0").toString();
        Optional<ScriptedModel> tutorial = TutorialModel.forPrompt(prompt);
        if (tutorial.isPresent()) {
            return tutorial.get().handle(request);
        }
        if (prompt.contains("to Node 24")) {
            return (prompt.contains("/docs to Node") ? ALREADY_MOVED : MOVE_TO_NODE).handle(request);
        }
        if (prompt.contains("Review thread 1")) {
            return edit(
                            "Greet the world if there is no name",
                            "${1:-world}",
                            Map.of(
                                    "answers",
                                    List.of(Map.of(
                                            "thread", 1, "text", "It printed `Hello, !`. It now greets the world."))),
                            "The greeting now says Hello, and greets the world if there is no name.",
                            "Die Begrüßung lautet jetzt Hello, und ohne Namen gilt sie der Welt.")
                    .handle(request);
        }
        if (prompt.contains("What to do now")) {
            return edit(
                            "Correct the greeting",
                            "$1",
                            Map.of("reply", "The script now says **Hello**."),
                            "The greeting now says Hello.",
                            "Die Begrüßung lautet jetzt Hello.")
                    .handle(request);
        }
        return (prompt.contains("Resolve issue") ? QUESTION : SCRIPT).handle(request);
    }

    private static ScriptedModel edit(
            String title, String name, Map<String, ?> answers, String english, String german) {
        Map<String, Object> report = new HashMap<>(answers);
        report.putAll(
                Map.of("status", "done", "title", title, "summary", Map.of("English", english, "German", german)));
        return new ScriptedModel(
                List.of(
                        ScriptedModel.ToolCall.read("greet.sh"),
                        ScriptedModel.ToolCall.write("greet.sh", "#!/bin/sh\necho \"Hello, " + name + "!\"\n"),
                        ScriptedModel.ToolCall.structuredOutput(report)),
                english);
    }

    public static void main(String[] args) {
        System.out.println(
                "The scripted model is at " + new Server(args[0], Integer.parseInt(args[1]), DemoModel::handle).url());
    }
}
