package dev.postern.cli.commands;

import static java.util.Objects.requireNonNull;

import dev.postern.cli.output.ErrorMessages;
import dev.postern.cli.output.Terminal;
import dev.postern.cli.repository.RepositoryAccess;
import dev.postern.cli.repository.ScratchRepository;
import dev.postern.client.RecipeLookup;
import dev.postern.common.RunFailure;
import dev.postern.crds.agent.Agent;
import dev.postern.crds.agent.DeliveryStatus;
import dev.postern.forge.auth.TokenPermissions;
import dev.postern.planner.problem.Rejection;
import dev.postern.protocol.archive.RunRecord;
import dev.postern.protocol.remote.Remote;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

@CommandLine.Command(
        name = "diff",
        description = {
            "Show a run's kept work.",
            "Requires git, and permission to read Secrets. Large work, and that of a deleted Agent, comes from the archive."
        },
        footer = "%nExamples:%n  kubectl agent diff fix-x7k2p%n  kubectl agent diff fix-x7k2p --bundle work.bundle")
final class DiffCommand extends Subcommand {
    @CommandLine.Parameters(paramLabel = "AGENT", description = "The name of an Agent that has kept work.")
    private String name = "";

    @CommandLine.Option(
            names = "--bundle",
            paramLabel = "FILE",
            description = "Save the work to this file as a git bundle, and print nothing.")
    private @Nullable Path bundleFile;

    @Override
    public Integer call() throws RunFailure, IOException {
        Agent agent = cluster().agentOrArchived(name);
        DeliveryStatus.Undelivered work = keptWork(agent);
        if (bundleFile != null) {
            save(agent, work, bundleFile);
            return 0;
        }
        try (ScratchRepository repository = ScratchRepository.create()) {
            save(agent, work, repository.bundleFile());
            List<String> prerequisites = repository.prerequisitesOfBundle();
            fetch(prerequisites, agent, repository);
            repository.unbundle();
            print(work, requireNonNull(agent.getStatus().delivery()).commit(), prerequisites, repository);
        }
        return 0;
    }

    private DeliveryStatus.Undelivered keptWork(Agent agent) throws RunFailure {
        Optional<DeliveryStatus.Undelivered> undelivered =
                Optional.ofNullable(agent.getStatus().delivery()).map(DeliveryStatus::undelivered);
        String why = undelivered
                .map(DeliveryStatus.Undelivered::reason)
                .orElse(agent.hasEnded() ? "it left no undelivered commits or edits" : "it has not ended yet");
        return undelivered
                .filter(DeliveryStatus.Undelivered::kept)
                .orElseThrow(() ->
                        new RunFailure("the Agent " + agent.getMetadata().getName() + " has no kept work: " + why));
    }

    private InputStream open(Agent agent, DeliveryStatus.Undelivered work) throws RunFailure {
        String retry = ". Run the model again with: " + cluster().suggest().plugin("retry", name);
        if (work.archived()) {
            RunRecord record = cluster().record(agent.getMetadata().getUid());
            return cluster()
                    .archive()
                    .open(
                            record,
                            record.part(RunRecord.Part.WORK)
                                    .orElseThrow(
                                            () -> new RunFailure("the archive no longer has the kept work" + retry)));
        }
        return new ByteArrayInputStream(cluster()
                .runs()
                .keptWorkBundle(agent)
                .orElseThrow(() -> new RunFailure(
                        "the Secret " + work.secret() + ", which held the kept work, no longer exists" + retry)));
    }

    private void save(Agent agent, DeliveryStatus.Undelivered work, Path file) throws RunFailure {
        try (InputStream bundle = open(agent, work);
                OutputStream out = Files.newOutputStream(file)) {
            bundle.transferTo(out);
        } catch (IOException e) {
            throw new RunFailure("could not write " + file, e);
        }
    }

    /** A bundle holds only new commits, so the commits that they build on come from the recipe's repository. */
    private void fetch(List<String> commits, Agent agent, ScratchRepository repository) throws RunFailure {
        RecipeLookup recipes = cluster().recipes();
        try (RepositoryAccess access = new RepositoryAccess(cluster().client(), recipes)) {
            Remote remote = recipes
                    .planner()
                    .repos(recipes.resolve(
                            agent.getSpec().withStationRef(recipes.catalog().stationRefAfter(agent))))
                    .stream()
                    .findFirst()
                    .orElseThrow(() -> new RunFailure("the recipe no longer has a repository"));
            access.withRepository(
                    remote, TokenPermissions.READ, (url, credential) -> repository.fetch(url, credential, commits));
        } catch (RunFailure | Rejection e) {
            throw new RunFailure("could not fetch the commits that the kept work builds on: "
                    + ErrorMessages.describe(e) + "\nTo save the work without them, run: "
                    + cluster().suggest().plugin("diff", name, "--bundle", "work.bundle"));
        }
    }

    /** @param pushed the commit that the run delivered, if it delivered a part of its work */
    private void print(
            DeliveryStatus.Undelivered work,
            @Nullable String pushed,
            List<String> prerequisites,
            ScratchRepository repository)
            throws RunFailure {
        if (work.reason() != null) {
            terminal().stderr().println(Terminal.Colour.YELLOW, "warning: " + work.reason());
        }
        if (work.others().stream().noneMatch(other -> Objects.equals(other.commit(), work.commit()))) {
            printPatches(repository.log(requireNonNull(work.commit()), prerequisites));
        }
        List<String> excluded =
                Stream.concat(prerequisites.stream(), Stream.ofNullable(pushed)).toList();
        for (DeliveryStatus.OtherWork other : work.others()) {
            terminal()
                    .println(Terminal.Colour.CYAN, "== " + other.name() + (other.commit() == null ? ": not kept" : ""));
            if (other.commit() != null) {
                printPatches(repository.log(other.commit(), excluded));
            }
        }
    }

    /** This splits only at line feeds. Otherwise, a carriage return in a file could fake a line of the diff. */
    private void printPatches(String log) {
        Stream.of(log.split("\n")).forEach(line -> terminal().println(colourOf(line), line));
    }

    private static Terminal.Colour colourOf(String line) {
        return switch (line.isEmpty() ? ' ' : line.charAt(0)) {
            case '+' -> Terminal.Colour.GREEN;
            case '-' -> Terminal.Colour.RED;
            case '@' -> Terminal.Colour.CYAN;
            case 'c' -> Terminal.Colour.YELLOW; // The line "commit <id>".
            default -> Terminal.Colour.PLAIN;
        };
    }
}
