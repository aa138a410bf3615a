package dev.postern.kit;

import java.util.List;
import java.util.Map;

/**
 * The model server of the demos. Its scripted replies fix a typo in {@code greet.sh}. The arguments of {@code main} are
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

    private DemoModel() {}

    private static Server.Response handle(Server.Request request) {
        if (request.text().contains("lacks set -eu")) {
            return edit(
                            "set -eu\n",
                            "Stop at errors",
                            "The greeting now says Hello, and the script stops at errors.",
                            "Die Begrüßung lautet jetzt Hello, und das Skript hält bei Fehlern an.")
                    .handle(request);
        }
        return (request.text().contains("Resolve issue")
                        ? edit(
                                "",
                                "Correct the greeting",
                                "The greeting now says Hello.",
                                "Die Begrüßung lautet jetzt Hello.")
                        : SCRIPT)
                .handle(request);
    }

    private static ScriptedModel edit(String preamble, String title, String english, String german) {
        return new ScriptedModel(
                List.of(
                        ScriptedModel.ToolCall.read("greet.sh"),
                        ScriptedModel.ToolCall.write("greet.sh", "#!/bin/sh\n" + preamble + "echo \"Hello, $1!\"\n"),
                        ScriptedModel.ToolCall.structuredOutput(Map.of(
                                "status",
                                "done",
                                "title",
                                title,
                                "summary",
                                Map.of("English", english, "German", german)))),
                english);
    }

    public static void main(String[] args) {
        System.out.println(
                "The scripted model is at " + new Server(args[0], Integer.parseInt(args[1]), DemoModel::handle).url());
    }
}
