package dev.postern.operator.spawner.issues;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toCollection;

import dev.postern.common.RunFailure;
import dev.postern.crds.spawner.SpawnerStatus;
import dev.postern.forge.IssueComments;
import dev.postern.operator.spawner.SpawnerStore;
import dev.postern.operator.spawner.Watermark;
import dev.postern.operator.spawner.issues.claims.Claims;
import dev.postern.operator.spawner.issues.claims.DeferredFailure;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Finds the new commands among the repository's comments, and has each dealt with exactly once. */
final class CommandReader {
    private final IgnoredRequests ignored;
    private final Watermark watermark = new Watermark();

    CommandReader(IgnoredRequests ignored) {
        this.ignored = ignored;
    }

    void read(Claims claims, Instant now, DeferredFailure failure) throws RunFailure {
        SpawnerStore store = claims.store();
        SpawnerStatus.Commands before = requireNonNull(store.status().commands());
        Instant since = Instant.parse(before.since());
        List<IssueComments.Comment> comments = claims.tracker().comments().listSince(since);

        List<IssueComments.Comment> commands = comments.stream()
                .filter(comment -> ApprovedTexts.isCommand(comment.remark().body())
                        && !before.handled().contains(idOf(comment)))
                .toList();
        CommandHandler handler = new CommandHandler(claims, ignored, commands);
        Set<String> unfinished = commands.stream().map(CommandReader::idOf).collect(toCollection(HashSet::new));
        for (IssueComments.Comment command : commands) {
            failure.attempt(() -> {
                handler.handle(command);
                unfinished.remove(idOf(command));
            });
        }
        // A command is also finished if it was stored, and only its reaction was refused.
        Set<String> handled =
                Set.copyOf(requireNonNull(store.status().commands()).handled());
        if (handled.containsAll(unfinished)) {
            Instant next = watermark.next(
                    since, comments.stream().map(comment -> comment.remark().at()), now);
            if (next.isAfter(since)) {
                store.updateStatus(status -> status.withCommands(new SpawnerStatus.Commands(
                        next.toString(),
                        comments.stream()
                                .filter(comment -> !comment.remark().at().isBefore(next))
                                .map(CommandReader::idOf)
                                .filter(handled::contains)
                                .toList())));
            }
        }
    }

    static SpawnerStatus withHandled(SpawnerStatus status, IssueComments.Comment command) {
        SpawnerStatus.Commands commands = requireNonNull(status.commands());
        return status.withCommands(new SpawnerStatus.Commands(
                commands.since(),
                Stream.concat(commands.handled().stream(), Stream.of(idOf(command)))
                        .toList()));
    }

    static String idOf(IssueComments.Comment comment) {
        return "comment-" + comment.id();
    }
}
