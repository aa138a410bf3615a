package dev.postern.protocol;

import static java.util.stream.Collectors.joining;

import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Carries files through the courier's log, since the courier has no way to the API server. */
public final class Chunks {
    /** In Base64, still below the 16 KiB at which container runtimes split a line. */
    private static final int CHUNK_BYTES = 9 << 10;

    private Chunks() {}

    public static List<Event.Chunk> split(String file, byte[] content) {
        String digest = Text.sha256(content);
        return IntStream.range(0, Math.max(1, Math.ceilDiv(content.length, CHUNK_BYTES)))
                .mapToObj(index -> {
                    byte[] part = Arrays.copyOfRange(
                            content, index * CHUNK_BYTES, Math.min(content.length, (index + 1) * CHUNK_BYTES));
                    return new Event.Chunk(
                            file, index, digest, Base64.getEncoder().encodeToString(part));
                })
                .toList();
    }

    /** Empty unless the log holds the whole file, unchanged. */
    public static Optional<byte[]> join(String log, String file) {
        List<Event.Chunk> chunks = Event.all(log, Event.Chunk.class)
                .filter(chunk -> file.equals(chunk.file()))
                .toList();
        try {
            byte[] content = Base64.getDecoder()
                    .decode(chunks.stream().map(Event.Chunk::data).collect(joining()));
            return !chunks.isEmpty()
                            && Text.sha256(content).equals(chunks.getLast().sha256())
                    ? Optional.of(content)
                    : Optional.empty();
        } catch (IllegalArgumentException _) {
            return Optional.empty();
        }
    }
}
