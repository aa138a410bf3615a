package dev.postern.cli.commands;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import dev.postern.cli.output.Terminal;
import dev.postern.cli.repository.RepositoryAccess;
import dev.postern.cli.repository.ScratchRepository;
import dev.postern.client.OperatorConfig;
import dev.postern.common.RunFailure;
import dev.postern.crds.Agent;
import dev.postern.crds.DeliveryStatus;
import dev.postern.forge.auth.TokenPermissions;
import dev.postern.planner.plan.RunRequirements;
import dev.postern.planner.problem.Refusal;
import dev.postern.planner.resolve.RunRequest;
import dev.postern.protocol.event.KeptFile;
import dev.postern.protocol.plan.Remote;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

@CommandLine.Command(name = "diff", description = "Shows a run's kept work. It needs git, and leave to read Secrets.")
final class DiffCommand extends Subcommand {
    /** What a bundle's header says that its reader must have. */
    private static final Pattern PREREQUISITE = Pattern.compile("(?m)^-([0-9a-f]{40})");

    @CommandLine.Parameters(paramLabel = "AGENT")
    private String name = "";

    @CommandLine.Option(
            names = "--bundle",
            paramLabel = "FILE",
            description = "Saves it as a git bundle instead, byte for byte.")
    private @Nullable Path saveAs;

    @Override
    public Integer call() throws RunFailure, IOException {
        Agent agent = cluster().agent(name);
        Optional<DeliveryStatus.Undelivered> undelivered =
                Optional.ofNullable(agent.getStatus().delivery()).map(DeliveryStatus::undelivered);
        DeliveryStatus.Undelivered work = undelivered
                .filter(DeliveryStatus.Undelivered::kept)
                .orElseThrow(() -> new RunFailure(name + " has no kept work"
                        + undelivered.map(lost -> ": " + lost.reason()).orElse("")));
        byte[] bundle = Optional.ofNullable(
                        cluster().client().secrets().withName(work.secret()).get())
                .map(secret -> Base64.getDecoder().decode(secret.getData().get(KeptFile.BUNDLE.key())))
                .orElseThrow(() -> new RunFailure("the Secret " + work.secret() + " with the kept work is gone"));
        if (saveAs != null) {
            Files.write(saveAs, bundle);
            return 0;
        }
        try (ScratchRepository repository = ScratchRepository.create()) {
            String header = new String(bundle, ISO_8859_1).split("\n\n", 2)[0];
            List<String> known = new ArrayList<>(PREREQUISITE
                    .matcher(header)
                    .results()
                    .map(commit -> commit.group(1))
                    .toList());
            fetch(repository, agent, known);
            repository.unbundle(bundle);
            if (work.reason() != null) {
                terminal().aside().line(Terminal.Colour.YELLOW, work.reason());
            }
            if (work.others().stream().noneMatch(other -> Objects.equals(other.commit(), work.commit()))) {
                show(repository.log(requireNonNull(work.commit()), known));
            }
            Optional.ofNullable(agent.getStatus().delivery())
                    .map(DeliveryStatus::commit)
                    .ifPresent(known::add);
            for (DeliveryStatus.OtherWork other : work.others()) {
                terminal()
                        .line(
                                Terminal.Colour.CYAN,
                                "== " + other.name() + (other.commit() == null ? ": not kept" : ""));
                if (other.commit() != null) {
                    show(repository.log(other.commit(), known));
                }
            }
        }
        return 0;
    }

    /** Split only at line feeds, or a carriage return could start what looks like a line of the diff. */
    private void show(String log) {
        Stream.of(log.split("\n")).forEach(line -> terminal().line(colour(line), line));
    }

    /** The bundle holds only what is new, so the commits that it builds on come from the recipe's repository. */
    private void fetch(ScratchRepository repository, Agent agent, List<String> commits) throws RunFailure {
        OperatorConfig settings = cluster().settings();
        Remote remote;
        try {
            RunRequest run = cluster().recipes().resolve(agent.getSpec());
            remote = RunRequirements.of(run, settings.pods()).repos().stream()
                    .findFirst()
                    .orElseThrow(() -> new RunFailure("the recipe no longer has a repo"));
        } catch (Refusal refusal) {
            throw new RunFailure("the recipe no longer says where the repository is (--bundle needs no recipe): "
                    + refusal.explanation());
        }
        try (RepositoryAccess access = new RepositoryAccess(cluster())) {
            access.use(remote, TokenPermissions.READ, (url, credential) -> repository.fetch(url, credential, commits));
        }
    }

    private static Terminal.Colour colour(String line) {
        return switch (line.isEmpty() ? ' ' : line.charAt(0)) {
            case '+' -> Terminal.Colour.GREEN;
            case '-' -> Terminal.Colour.RED;
            case '@' -> Terminal.Colour.CYAN;
            case 'c' -> Terminal.Colour.YELLOW;
            default -> Terminal.Colour.PLAIN;
        };
    }
}
