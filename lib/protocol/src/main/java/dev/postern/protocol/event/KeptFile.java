package dev.postern.protocol.event;

import static java.util.stream.Collectors.joining;

import dev.postern.common.text.Text;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** A file of kept work. The courier cannot reach the API server, so it sends the file through its log, in chunks. */
public enum KeptFile {
    BUNDLE("work.bundle"),
    SUMMARY("summary");

    /** In Base64, a chunk stays below the 16 KiB at which container runtimes split a log line. */
    private static final int CHUNK_BYTES = 9 << 10;

    private final String key;

    KeptFile(String key) {
        this.key = key;
    }

    /** The file's key in the Secret. Users' clusters store these keys, so they cannot change without a migration. */
    public String key() {
        return key;
    }

    public List<Event.Chunk> toChunks(byte[] content) {
        String digest = Text.sha256(content);
        return IntStream.range(0, Math.max(1, Math.ceilDiv(content.length, CHUNK_BYTES)))
                .mapToObj(index -> {
                    byte[] part = Arrays.copyOfRange(
                            content, index * CHUNK_BYTES, Math.min(content.length, (index + 1) * CHUNK_BYTES));
                    return new Event.Chunk(
                            key, index, digest, Base64.getEncoder().encodeToString(part));
                })
                .toList();
    }

    /** Returns the last copy that a kept or delivery event follows in the log. Empty if that copy is incomplete or damaged. */
    public Optional<byte[]> readFrom(String log) {
        List<Event.Chunk> copy = new ArrayList<>();
        List<Event.Chunk> announced = List.of();
        for (Event event : Event.all(log, Event.class).toList()) {
            if (event instanceof Event.Chunk chunk && key.equals(chunk.file())) {
                if (chunk.index() == 0) {
                    copy = new ArrayList<>();
                }
                copy.add(chunk);
            } else if (event instanceof Event.Kept || event instanceof Event.Delivery) {
                announced = copy;
            }
        }
        return verified(announced);
    }

    /** A courier announces each copy that it keeps, so this is known even if it never reported. */
    public static Optional<KeptWork> lastCopyIn(String log) {
        return Event.last(log, Event.Delivery.class)
                .filter(Event.Delivery::holdsKeptWork)
                .map(Event.Delivery::kept)
                .or(() -> Event.last(log, Event.Kept.class).map(Event.Kept::work));
    }

    private static Optional<byte[]> verified(List<Event.Chunk> chunks) {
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
