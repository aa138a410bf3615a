package dev.postern.archive.console;

import dev.postern.agents.AgentTargets;
import dev.postern.archive.console.view.LogView;
import dev.postern.archive.console.view.PartWindow;
import dev.postern.fuzz.Fuzz;
import dev.postern.protocol.ProtocolTargets;
import java.util.Collections;
import java.util.List;

public final class ConsoleTargets {
    private ConsoleTargets() {}

    @Fuzz({AgentTargets.CLAUDE, ProtocolTargets.STEPS, "a\033[0m\u202e\n"})
    public static void logView(String input) {
        List<String> lines = input.lines().toList();
        new LogView(null, new PartWindow(lines, Collections.nCopies(lines.size(), 0L), 0, 0), false, 0)
                .items()
                .forEach(LogView.Item::preview);
    }
}
