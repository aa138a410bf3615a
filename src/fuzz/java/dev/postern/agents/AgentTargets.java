package dev.postern.agents;

import dev.postern.agents.spi.AgentCli;
import dev.postern.agents.spi.CliRun;
import dev.postern.agents.spi.RunContext;
import dev.postern.fuzz.Fuzz;
import dev.postern.protocol.ProtocolTargets;
import dev.postern.protocol.plan.CliPlan;
import dev.postern.protocol.plan.OutputPlan;
import dev.postern.protocol.plan.PodPaths;
import java.util.List;
import java.util.Objects;

public final class AgentTargets {
    public static final String CLAUDE = """
            {"type":"assistant","message":{"id":"a","content":[{"type":"tool_use","id":"b","input":{"command":"c"}},{}]}}
            {"type":"system","subtype":"api_retry","error_status":401}
            {"type":"result","is_error":false,"result":"a"}
            """;
    public static final String CODEX = """
            {"type":"item.completed","item":{"type":"agent_message","text":"a"}}
            {"type":"turn.completed"}
            """;
    public static final String GEMINI = """
            {"type":"message","role":"assistant","content":"a","delta":true}
            {"type":"result","status":"success"}
            """;
    public static final String OPENCODE = """
            {"type":"text","part":{"text":"a"}}
            {"type":"step_finish","part":{"reason":"stop"}}
            """;

    private AgentTargets() {}

    /** The limit is lower because every CLI reads each input. */
    @Fuzz(
            value = {CLAUDE, CODEX, GEMINI, OPENCODE},
            maxBytes = 128 << 10)
    public static void cliRun(String input) {
        for (AgentCli cli : AgentClis.ALL) {
            CliPlan plan = new CliPlan(
                    cli.id(),
                    "p/m",
                    List.of("true"),
                    new CliPlan.Tools(false, List.of(), List.of(), true),
                    3,
                    List.of(),
                    null);
            CliRun run = cli.newRun(new RunContext(plan, OutputPlan.DEFAULT, PodPaths.POD, _ -> null, _ -> {}));
            input.lines().forEach(run::observe);
            run.outcome(0).resultOrSummary();
        }
    }

    /** This includes {@link ActivityParser}. */
    @Fuzz({CLAUDE, CODEX, GEMINI, OPENCODE, ProtocolTargets.STEPS})
    public static void transcriptReader(String input) {
        TranscriptReader reader = new TranscriptReader(entry -> Objects.requireNonNull(entry.text()));
        input.lines().forEach(reader::read);
        reader.flush();
    }
}
