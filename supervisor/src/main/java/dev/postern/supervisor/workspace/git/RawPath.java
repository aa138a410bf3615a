package dev.postern.supervisor.workspace.git;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.net.URI;
import java.nio.file.Path;
import java.util.HexFormat;
import org.eclipse.jgit.util.RawParseUtils;

/**
 * A path in a working tree, as the bytes that git reports. It need not be valid text in any encoding.
 *
 * @param bytes each byte as one char
 */
public record RawPath(String bytes) {
    public Path in(Path directory) {
        // A URI is the only way to give the JDK a name that is not valid in its encoding.
        String escaped = HexFormat.of()
                .withPrefix("%")
                .formatHex(bytes.getBytes(ISO_8859_1))
                .replace("%2f", "/");
        return Path.of(URI.create(directory.toUri().toString().replaceFirst("/?$", "/") + escaped));
    }

    @Override
    public String toString() {
        return RawParseUtils.decode(bytes.getBytes(ISO_8859_1));
    }
}
