package dev.postern.cli.repository;

import static java.util.Objects.requireNonNull;

import dev.postern.cli.base.ClusterConnection;
import dev.postern.cli.output.ErrorMessages;
import dev.postern.cli.output.Terminal;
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

/**
 * Shows or saves the kept work of one Agent.
 *
 * @param reference how suggested commands name the Agent
 */
public record KeptWorkPrinter(ClusterConnection cluster, Terminal terminal, Agent agent, String reference) {

    public void save(Path file) throws RunFailure {
        write(keptWork(), file);
    }

    /** Returns the commit that a redelivery would deliver. */
    public String print() throws RunFailure, IOException {
        DeliveryStatus.Undelivered work = keptWork();
        try (ScratchRepository repository = ScratchRepository.create()) {
            write(work, repository.bundleFile());
            List<String> prerequisites = repository.prerequisitesOfBundle();
            fetch(prerequisites, repository);
            repository.unbundle();
            print(work, requireNonNull(agent.getStatus().delivery()).commit(), prerequisites, repository);
        }
        return requireNonNull(work.commit());
    }

    private DeliveryStatus.Undelivered keptWork() throws RunFailure {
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

    private InputStream open(DeliveryStatus.Undelivered work) throws RunFailure {
        String retry = ". Run the model again with: " + cluster.suggest().plugin("retry", reference);
        if (work.archived()) {
            RunRecord record = cluster.record(agent.getMetadata().getUid());
            return cluster.archive()
                    .open(
                            record,
                            record.part(RunRecord.Part.WORK)
                                    .orElseThrow(
                                            () -> new RunFailure("the archive no longer has the kept work" + retry)));
        }
        return new ByteArrayInputStream(cluster.runs()
                .keptWorkBundle(agent)
                .orElseThrow(() -> new RunFailure(
                        "the Secret " + work.secret() + ", which held the kept work, no longer exists" + retry)));
    }

    private void write(DeliveryStatus.Undelivered work, Path file) throws RunFailure {
        try (InputStream bundle = open(work);
                OutputStream out = Files.newOutputStream(file)) {
            bundle.transferTo(out);
        } catch (IOException e) {
            throw new RunFailure("could not write " + file, e);
        }
    }

    /** A bundle holds only new commits, so the commits that they build on come from the recipe's repository. */
    private void fetch(List<String> commits, ScratchRepository repository) throws RunFailure {
        RecipeLookup recipes = cluster.recipes();
        try (RepositoryAccess access = new RepositoryAccess(cluster.client(), recipes)) {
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
                    + cluster.suggest().plugin("diff", reference, "--bundle", "work.bundle"));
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
            terminal.printWarning(work.reason());
        }
        if (work.others().stream().noneMatch(other -> Objects.equals(other.commit(), work.commit()))) {
            repository.log(requireNonNull(work.commit()), prerequisites, this::printLine);
        }
        List<String> excluded =
                Stream.concat(prerequisites.stream(), Stream.ofNullable(pushed)).toList();
        for (DeliveryStatus.OtherWork other : work.others()) {
            String remark = other.commit() == null
                    ? ": not kept"
                    : other.commit().equals(work.commit()) ? "" : ": a redelivery leaves this out";
            terminal.println(Terminal.Colour.CYAN, "== " + other.name() + remark);
            if (other.commit() != null) {
                repository.log(other.commit(), excluded, this::printLine);
            }
        }
    }

    private void printLine(String line) {
        terminal.println(colourOf(line), line);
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
