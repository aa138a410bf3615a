package dev.postern.protocol.event;

import static java.util.stream.Collectors.joining;

import dev.postern.common.text.Text;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Carries files through the courier's log, since the courier has no way to the API server. */
public final class KeptWorkChunks {
    /** In Base64, still below the 16 KiB at which container runtimes split a line. */
    private static final int CHUNK_BYTES = 9 << 10;

    private KeptWorkChunks() {}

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

    /** The log's last copy of the file that a kept or delivery event follows. Empty unless that copy is whole and unchanged. */
    public static Optional<byte[]> join(String log, String file) {
        List<Event.Chunk> copy = new ArrayList<>();
        List<Event.Chunk> announced = List.of();
        for (Event event : Event.all(log, Event.class).toList()) {
            if (event instanceof Event.Chunk chunk && file.equals(chunk.file())) {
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
