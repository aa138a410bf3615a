package dev.postern.client.runs;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.postern.client.archive.ArchiveReader;
import dev.postern.crds.agent.Agent;
import dev.postern.planner.container.RunContainer;
import dev.postern.planner.container.RunContainers;
import dev.postern.protocol.archive.RunRecord;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.Optional;
import java.util.function.Consumer;

/** Reports a run from its record, as {@link RunFollower} does from its pod. */
public final class ArchivedRuns {
    private ArchivedRuns() {}

    /** Returns false, and reports nothing, if the archive has no record of the run or cannot be asked. */
    public static boolean replay(ArchiveReader archive, Agent ended, Consumer<RunUpdate> listener) throws IOException {
        RunRecord record;
        try {
            record = archive.find(ended.getMetadata().getUid()).orElse(null);
        } catch (ArchiveReader.Unavailable _) {
            return false;
        }
        if (record == null) {
            return false;
        }
        for (RunContainer container : RunContainers.all()) {
            Optional<RunRecord.Part> log = record.part(container.name()).filter(_ -> container.hasLogForUsers());
            if (log.isPresent()) {
                readLines(
                        archive,
                        record,
                        log.get(),
                        line -> listener.accept(new RunUpdate.LogLine(container.name(), line)));
            }
        }
        record.missing().stream().map(RunUpdate.MissingFromRecord::new).forEach(listener);
        listener.accept(new RunUpdate.Ended(ended));
        return true;
    }

    public static void readLines(ArchiveReader archive, RunRecord record, RunRecord.Part log, Consumer<String> line)
            throws IOException {
        try (BufferedReader lines = new BufferedReader(new InputStreamReader(archive.open(record, log), UTF_8))) {
            lines.lines().forEach(line);
        }
    }
}
