package dev.postern.protocol.archive;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.postern.common.net.ArchiveHttp;
import dev.postern.common.text.Json;
import dev.postern.protocol.event.KeptWork;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;

/**
 * Describes kept work. In an upload or a download, it is one line of JSON in front of the git bundle.
 *
 * @param summary the agent's own words
 */
public record StoredWork(KeptWork description, String summary) {
    private static final int MAX_LINE_BYTES = 1 << 20;

    public byte[] toLine() {
        return (Json.write(this) + "\n").getBytes(UTF_8);
    }

    /** Sends this description, followed by a bundle of the given length. */
    public void upload(ArchiveHttp archive, String path, long bundleBytes, ArchiveHttp.Body bundle) throws IOException {
        byte[] line = toLine();
        archive.post(path, line.length + bundleBytes, out -> {
            out.write(line);
            bundle.writeTo(out);
        });
    }

    /** Leaves the stream at the first byte of the bundle. It returns empty if the line is not valid. */
    public static Optional<StoredWork> readLine(InputStream in) throws IOException {
        ByteArrayOutputStream line = new ByteArrayOutputStream();
        for (int next; line.size() < MAX_LINE_BYTES && (next = in.read()) >= 0 && next != '\n'; ) {
            line.write(next);
        }
        return Json.parse(line.toString(UTF_8), StoredWork.class)
                .filter(work -> work.description != null && work.summary != null && work.description.commit() != null);
    }
}
