package dev.postern.agents.spi;

import dev.postern.common.RunFailure;
import dev.postern.protocol.plan.CliPlan;
import dev.postern.protocol.plan.OutputPlan;
import dev.postern.protocol.plan.PodPaths;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * What the supervisor gives to a {@link CliRun}.
 *
 * @param starter starts a process within the same limits as the agent
 * @param abort ends the agent early, with that outcome
 */
public record RunContext(
        CliPlan plan, OutputPlan output, PodPaths paths, Starter starter, Consumer<AgentOutcome> abort) {
    @FunctionalInterface
    public interface Starter {
        Process start(Invocation invocation) throws IOException;
    }

    /** The CLI's folder: the copy that init staged, or else the agent image's own. */
    public Path installationOf(AgentCli cli) throws RunFailure {
        return cli.installationFolder().stream()
                .flatMap(folder -> Stream.of(
                        paths.stage().resolve(folder), paths.installation().resolve(folder)))
                .filter(Files::isDirectory)
                .findFirst()
                .orElseThrow(() -> new RunFailure(
                        "the agent image does not carry " + cli.title() + ": build it with " + cli.id() + " in CLIS"));
    }
}
