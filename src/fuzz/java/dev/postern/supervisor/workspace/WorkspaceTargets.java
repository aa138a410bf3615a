package dev.postern.supervisor.workspace;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.fuzz.Fuzz;
import dev.postern.fuzz.InputFile;
import dev.postern.supervisor.workspace.git.RawPath;
import dev.postern.supervisor.workspace.git.ReflogEntry;
import java.io.IOException;
import java.nio.file.Path;

public final class WorkspaceTargets {
    private static final String ID = "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa";
    private static final Path CLONE = Path.of("/workspace/app");

    private WorkspaceTargets() {}

    @Fuzz(value = ID + " " + ID + " A <a> 1 +0000\tcommit: a\n", maxBytes = 8 << 20)
    public static void reflogEntry(byte[] input) throws IOException {
        ReflogEntry.read(InputFile.with(input));
    }

    /** Git ends each path with a NUL, so no path has one. */
    @Fuzz("a b/%2f\377?#\n")
    public static void rawPath(byte[] input) {
        RawPath path = new RawPath(new String(input, ISO_8859_1).replace("\0", ""));
        assertThat(path.in(CLONE).toString()).startsWith(CLONE.toString());
    }
}
