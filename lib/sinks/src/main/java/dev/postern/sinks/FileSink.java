package dev.postern.sinks;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.SecureDirectoryStream;
import java.nio.file.StandardOpenOption;
import java.util.Set;

/** Appends each event as a line to a file, in a volume that the agent can write to as well. */
record FileSink(Path volume, Path path) implements Sink {
    private static final Set<OpenOption> APPENDING =
            Set.of(StandardOpenOption.CREATE, StandardOpenOption.WRITE, StandardOpenOption.APPEND, NOFOLLOW_LINKS);

    @Override
    public String name() {
        return path.toString();
    }

    /** Each folder is opened from the one before and never through a link, so the agent cannot redirect the write. */
    @Override
    public void send(byte[] event) throws IOException {
        ByteBuffer line = ByteBuffer.allocate(event.length + 1)
                .put(event)
                .put((byte) '\n')
                .flip();
        try (DirectoryStream<Path> root = Files.newDirectoryStream(volume)) {
            append((SecureDirectoryStream<Path>) root, 0, line);
        }
    }

    private void append(SecureDirectoryStream<Path> folder, int depth, ByteBuffer line) throws IOException {
        Path name = path.getName(depth);
        if (depth == path.getNameCount() - 1) {
            try (SeekableByteChannel file = folder.newByteChannel(name, APPENDING)) {
                while (line.hasRemaining()) {
                    file.write(line);
                }
            }
            return;
        }
        Path inner = volume.resolve(path.subpath(0, depth + 1));
        if (Files.notExists(inner, NOFOLLOW_LINKS)) {
            Files.createDirectory(inner);
        }
        try (SecureDirectoryStream<Path> next = folder.newDirectoryStream(name, NOFOLLOW_LINKS)) {
            append(next, depth + 1, line);
        }
    }
}
