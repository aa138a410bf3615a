package dev.postern.supervisor.guidance;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;

/**
 * Streams the paths of a git index. JGit would hold the whole index in memory, and takes a quarter of a second to load
 * its classes.
 */
final class GitIndex {
    private static final int SIGNATURE = 0x44495243;
    private static final int PREFIX_COMPRESSED_VERSION = 4;
    private static final int MODE_OFFSET = 24;
    private static final int FLAGS_OFFSET = 60;
    private static final int SUBMODULE_MODE = 0160000;
    private static final int EXTENDED_FLAG = 0x4000;
    private static final int ALIGNMENT = 8;
    private static final int MAX_PATH_BYTES = 4_096;

    private final ByteBuffer index;
    private final boolean isPrefixCompressed;
    private final byte[] path = new byte[MAX_PATH_BYTES];
    private int pathLength;

    record Entry(String path, boolean isSubmodule) {}

    private GitIndex(ByteBuffer index, int version) {
        this.index = index;
        this.isPrefixCompressed = version == PREFIX_COMPRESSED_VERSION;
    }

    /** Reads nothing from an index that is missing, and stops where one is damaged. */
    static void forEach(Path file, Consumer<Entry> action) throws IOException {
        if (!Files.isRegularFile(file)) {
            return;
        }
        try (FileChannel channel = FileChannel.open(file)) {
            ByteBuffer index = channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size());
            if (index.getInt() == SIGNATURE) {
                GitIndex reader = new GitIndex(index, index.getInt());
                for (int remaining = index.getInt(); remaining > 0; remaining--) {
                    action.accept(reader.next());
                }
            }
        } catch (BufferUnderflowException | IndexOutOfBoundsException | IllegalArgumentException _) {
            // The entries before the damage have been passed on.
        }
    }

    private Entry next() {
        int start = index.position();
        int mode = index.getInt(start + MODE_OFFSET);
        index.position(start + FLAGS_OFFSET);
        if ((index.getShort() & EXTENDED_FLAG) != 0) {
            index.getShort();
        }
        pathLength = isPrefixCompressed ? pathLength - readVariableInt() : 0;
        for (byte next = index.get(); next != 0; next = index.get()) {
            path[pathLength++] = next;
        }
        if (!isPrefixCompressed) {
            index.position(start + Math.ceilDiv(index.position() - start, ALIGNMENT) * ALIGNMENT);
        }
        return new Entry(new String(path, 0, pathLength, UTF_8), mode == SUBMODULE_MODE);
    }

    private int readVariableInt() {
        int value = -1;
        byte next;
        do {
            next = index.get();
            value = ((value + 1) << 7) | (next & 0x7f);
        } while (next < 0);
        return value;
    }
}
