package dev.postern.kit;

import java.util.List;

/** Serves the demo's script at an address and port: it mends the greeting, and commits. */
public final class DemoModel {
    public static final ScriptedModel SCRIPT = new ScriptedModel(
            List.of(
                    ScriptedModel.ToolCall.bash("ls"),
                    ScriptedModel.ToolCall.read("greet.sh"),
                    ScriptedModel.ToolCall.write("greet.sh", "#!/bin/sh\necho \"Hello, $1!\"\n"),
                    ScriptedModel.ToolCall.bash("git add greet.sh && git commit -m 'Spell the greeting correctly'")),
            "The greeting said \"Helo\". It now says \"Hello\".");

    private DemoModel() {}

    public static void main(String[] args) {
        System.out.println("The scripted model is at " + new Server(args[0], Integer.parseInt(args[1]), SCRIPT).url());
    }
}
