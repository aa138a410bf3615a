package dev.postern.courier.bundle;

import static java.util.Objects.requireNonNull;

import dev.postern.common.RunFailure;
import dev.postern.common.net.ArchiveHttp;
import dev.postern.common.process.TimeLimit;
import dev.postern.common.text.Json;
import dev.postern.courier.policy.CommitRange;
import dev.postern.git.Repositories;
import dev.postern.git.TreeDiff;
import dev.postern.protocol.archive.ArchiveAccess;
import dev.postern.protocol.event.Event;
import dev.postern.protocol.message.Checkout;
import dev.postern.protocol.plan.PodPaths;
import dev.postern.sinks.EventLog;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectReader;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.revwalk.RevCommit;
import org.jspecify.annotations.Nullable;

/** Gives the archive the diff of what was pushed and of what was kept. The archive cannot work that out, since it has no repository. */
public record DiffUpload(ArchiveAccess archive, PodPaths paths, EventLog log) {
    private static final Duration COMPARING = Duration.ofSeconds(5);

    /** An archive that hangs delays a run by no more than this, and a second for each MiB. */
    private static final Duration UPLOADING = Duration.ofMillis(750);

    /** Nobody can approve held work in the console without its diff. */
    private static final Duration UPLOADING_HELD = Duration.ofSeconds(10);

    /**
     * A failure is only logged.
     *
     * @param published the commit that the agent submitted and that was pushed, perhaps with another message; null if there is none
     */
    public void send(
            Checkout checkout, UnaryOperator<String> redact, @Nullable ObjectId published, Event.Delivery result) {
        Path file = paths.courier().resolve("diff.jsonl");
        try {
            long bytes = TimeLimit.call(COMPARING.multipliedBy(2), "comparing the files", () -> {
                write(file, checkout, redact, published, result);
                return Files.size(file);
            });
            TimeLimit.call(
                    (result.status() == Event.Delivery.Outcome.HELD ? UPLOADING_HELD : UPLOADING)
                            .plusSeconds(bytes >> 20),
                    "the upload",
                    () -> new ArchiveHttp(archive.url(), archive.token())
                            .post("/pod/diff", bytes, out -> Files.copy(file, out)));
        } catch (RunFailure e) {
            log.line(Json.write("the archive did not get the diff: " + redact.apply(e.explanation())));
        }
    }

    private void write(
            Path file,
            Checkout checkout,
            UnaryOperator<String> redact,
            @Nullable ObjectId published,
            Event.Delivery result)
            throws IOException {
        try (Repository repository = Repositories.openBare(paths.baseRepository());
                ObjectReader reader = repository.newObjectReader();
                Writer out = Files.newBufferedWriter(file)) {
            DiffWriter writer = new DiffWriter(reader, redact, Instant.now().plus(COMPARING), out);
            CommitRange pushed = published == null ? null : CommitRange.read(repository, checkout, published);
            if (pushed != null) {
                writer.write(
                        false,
                        requireNonNull(result.change()).commit(),
                        pushed.newCommits().commits(),
                        pushed.netChange().differences());
            }
            if (result.holdsKeptWork()) {
                CommitRange kept = CommitRange.read(
                        repository,
                        checkout,
                        ObjectId.fromString(
                                requireNonNull(requireNonNull(result.kept()).commit())));
                List<RevCommit> commits = new ArrayList<>(kept.newCommits().commits());
                commits.removeAll(
                        pushed == null
                                ? Set.of()
                                : Set.copyOf(pushed.newCommits().commits()));
                writer.write(
                        true,
                        kept.tip().name(),
                        commits,
                        pushed == null
                                ? kept.netChange().differences()
                                : new TreeDiff(reader)
                                        .between(
                                                List.of(pushed.tip().getTree()),
                                                kept.tip().getTree()));
            }
        }
    }
}
