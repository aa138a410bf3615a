package dev.postern.supervisor.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.postern.common.secrets.SecretMasker;
import dev.postern.protocol.event.Event;
import dev.postern.protocol.plan.OutputPlan;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** A file of {@code output.watch}. Read it only when the agent has ended, so that no link can change after it is checked. */
public final class WatchedFile {
    private static final int MAX_BYTES = 128 << 10;

    private WatchedFile() {}

    public static Event.File read(Path workspace, OutputPlan.Watch watch, SecretMasker masker) {
        try {
            Path file = workspace.resolve(watch.path()).toRealPath();
            if (!file.startsWith(workspace.toRealPath()) || !Files.isRegularFile(file)) {
                return without(watch, Event.File.Problem.UNREADABLE);
            }
            try (InputStream in = Files.newInputStream(file)) {
                byte[] content = in.readNBytes(MAX_BYTES + 1);
                return content.length > MAX_BYTES
                        ? without(watch, Event.File.Problem.TOO_LARGE)
                        : new Event.File(watch.event(), watch.path(), masker.apply(new String(content, UTF_8)), null);
            }
        } catch (NoSuchFileException _) {
            return without(watch, Event.File.Problem.MISSING);
        } catch (IOException _) {
            return without(watch, Event.File.Problem.UNREADABLE);
        }
    }

    private static Event.File without(OutputPlan.Watch watch, Event.File.Problem reason) {
        return new Event.File(watch.event(), watch.path(), null, reason);
    }
}
