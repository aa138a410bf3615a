package dev.postern.cli.commands;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.postern.common.RunFailure;
import dev.postern.common.text.Json;
import dev.postern.crds.Agent;
import dev.postern.crds.AgentStatus;
import io.fabric8.kubernetes.api.model.ListOptionsBuilder;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

@CommandLine.Command(name = "list", aliases = "ls", description = "Lists runs, oldest first.")
final class ListCommand extends Subcommand {
    private static final long PAGE = 200;

    @CommandLine.Option(
            names = {"-A", "--all-namespaces"},
            description = "Lists those of every namespace.")
    private boolean everywhere;

    @CommandLine.Option(
            names = {"-l", "--selector"},
            paramLabel = "LABELS",
            description = "Lists only those with these labels.")
    private @Nullable String selector;

    @CommandLine.Mixin
    private final OutputFormat format = new OutputFormat();

    @Override
    public Integer call() throws RunFailure, IOException {
        List<Agent> agents = agents();
        agents.forEach(agent -> agent.fault()
                .ifPresent(fault -> terminal()
                        .aside()
                        .line("agent/" + agent.getMetadata().getName() + " is shown without a bad field: "
                                + fault.describe())));
        if (format.isSet()) {
            format.print(terminal(), Map.of("apiVersion", "v1", "kind", "List", "items", agents));
        } else if (agents.isEmpty()) {
            terminal()
                    .aside()
                    .line("There are no Agents"
                            + (everywhere
                                    ? "."
                                    : " in the namespace " + cluster().namespace() + "."));
        } else {
            List<String> header =
                    List.of("NAMESPACE", "NAME", "STATION", "PHASE", "AGE", "DURATION", "TOKENS", "PULL REQUEST");
            print(Stream.concat(Stream.of(header), agents.stream().map(ListCommand::row))
                    .map(row -> row.subList(everywhere ? 0 : 1, row.size()))
                    .toList());
        }
        return 0;
    }

    private List<Agent> agents() throws RunFailure {
        var all = cluster().client().resources(Agent.class);
        List<Agent> agents = new ArrayList<>();
        String next = null;
        do {
            var page = (everywhere ? all.inAnyNamespace() : all)
                    .list(new ListOptionsBuilder()
                            .withLimit(PAGE)
                            .withContinue(next)
                            .withLabelSelector(selector)
                            .build());
            agents.addAll(page.getItems());
            next = page.getMetadata().getContinue();
        } while (next != null && !next.isEmpty());
        agents.sort(Comparator.comparing(agent -> agent.getMetadata().getCreationTimestamp()));
        return agents;
    }

    private static List<String> row(Agent agent) {
        AgentStatus status = agent.getStatus();
        AgentStatus.Usage usage = status.usage();
        String phase = Json.MAPPER.convertValue(status.phase(), String.class);
        return List.of(
                agent.getMetadata().getNamespace(),
                agent.getMetadata().getName(),
                agent.getSpec().stationRef(),
                agent.reason().isEmpty() || status.phase() == AgentStatus.Phase.SUCCEEDED
                        ? phase
                        : phase + " (" + agent.reason().orElseThrow() + ")",
                between(agent.getMetadata().getCreationTimestamp(), null),
                status.startedAt() == null ? "-" : between(status.startedAt(), status.completedAt()),
                usage == null
                        ? "-"
                        : Long.toString(usage.inputTokens()
                                + usage.outputTokens()
                                + usage.cachedTokens()
                                + usage.estimatedTokens()),
                requireNonNullElse(status.prUrl(), "-"));
    }

    /** In its two largest units. */
    private static String between(String from, @Nullable String to) {
        Duration time = Collections.max(List.of(
                Duration.ZERO, Duration.between(Instant.parse(from), to == null ? Instant.now() : Instant.parse(to))));
        if (time.toDays() > 0) {
            return time.toDays() + "d" + time.toHoursPart() + "h";
        }
        return time.toHours() > 0
                ? time.toHours() + "h" + time.toMinutesPart() + "m"
                : (time.toMinutes() > 0 ? time.toMinutes() + "m" : "") + time.toSecondsPart() + "s";
    }

    private void print(List<List<String>> rows) {
        String layout = IntStream.range(0, rows.getFirst().size())
                .mapToObj(column -> "%-"
                        + rows.stream()
                                .mapToInt(row -> row.get(column).length())
                                .max()
                                .orElseThrow() + "s")
                .collect(joining("   "));
        rows.forEach(row -> terminal().line(layout.formatted(row.toArray()).stripTrailing()));
    }
}
