package dev.postern.kit;

import java.util.List;
import java.util.Map;

/**
 * The model server of the demos. Its scripted replies fix a typo in {@code greet.sh}. The arguments of {@code main} are
 * the address and the port.
 */
public final class DemoModel {
    public static final ScriptedModel SCRIPT = new ScriptedModel(
            List.of(
                    ScriptedModel.ToolCall.bash("ls"),
                    ScriptedModel.ToolCall.read("greet.sh"),
                    ScriptedModel.ToolCall.write("greet.sh", "#!/bin/sh\necho \"Hello, $1!\"\n"),
                    ScriptedModel.ToolCall.bash("git add greet.sh && git commit -m 'Spell the greeting correctly'")),
            "The greeting said \"Helo\". It now says \"Hello\".");

    private DemoModel() {}

    private static Server.Response handle(Server.Request request) {
        if (request.text().contains("lacks set -eu")) {
            return edit("set -eu\n", "The script now stops at errors.", "Das Skript hält jetzt bei Fehlern an.")
                    .handle(request);
        }
        return (request.text().contains("Resolve issue")
                        ? edit("", "The greeting now says Hello.", "Die Begrüßung lautet jetzt Hello.")
                        : SCRIPT)
                .handle(request);
    }

    private static ScriptedModel edit(String preamble, String english, String german) {
        return new ScriptedModel(
                List.of(
                        ScriptedModel.ToolCall.read("greet.sh"),
                        ScriptedModel.ToolCall.write("greet.sh", "#!/bin/sh\n" + preamble + "echo \"Hello, $1!\"\n"),
                        ScriptedModel.ToolCall.structuredOutput(
                                Map.of("status", "done", "summary", Map.of("English", english, "German", german)))),
                english);
    }

    public static void main(String[] args) {
        System.out.println(
                "The scripted model is at " + new Server(args[0], Integer.parseInt(args[1]), DemoModel::handle).url());
    }
}
