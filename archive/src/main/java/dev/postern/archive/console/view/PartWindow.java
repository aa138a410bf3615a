package dev.postern.archive.console.view;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.postern.archive.store.PartStore;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Some whole lines of a log or a diff. A page reads no more than it shows, however large the part is.
 *
 * @param lineEnds the offset after each line, which the text does not give if it was not valid UTF-8
 * @param end the offset after the last line
 * @param size of the whole part
 */
public record PartWindow(List<String> lines, List<Long> lineEnds, long end, long size) {
    public static final PartWindow EMPTY = new PartWindow(List.of(), List.of(), 0, 0);

    /** A longer line is shown in pieces. */
    private static final int MAX_LINE_BYTES = 2 << 20;

    public static PartWindow at(PartStore parts, PartStore.Content part, long offset, int maxBytes, int maxLines)
            throws IOException {
        long start = Math.clamp(offset, 0, part.bytes());
        byte[] bytes = read(parts, part, start, maxBytes);
        if (indexOfLineEnd(bytes, 0) < 0) {
            bytes = read(parts, part, start, MAX_LINE_BYTES);
            maxLines = 1;
        }
        List<String> lines = new ArrayList<>();
        List<Long> lineEnds = new ArrayList<>();
        int position = 0;
        for (int end; lines.size() < maxLines && (end = indexOfLineEnd(bytes, position)) >= 0; position = end + 1) {
            lines.add(new String(bytes, position, end - position, UTF_8));
            lineEnds.add(start + end + 1);
        }
        if (lines.isEmpty() && bytes.length > 0) {
            lines.add(new String(bytes, UTF_8));
            lineEnds.add(start + bytes.length);
        }
        return new PartWindow(lines, lineEnds, lineEnds.isEmpty() ? start : lineEnds.getLast(), part.bytes());
    }

    /** Returns the offset of the first line within the last bytes of the part. */
    public static long startOfTail(PartStore parts, PartStore.Content part, int maxBytes) throws IOException {
        long from = part.bytes() - maxBytes;
        return from <= 0 ? 0 : from + indexOfLineEnd(read(parts, part, from, maxBytes), 0) + 1;
    }

    public long remaining() {
        return size - end;
    }

    private static byte[] read(PartStore parts, PartStore.Content part, long from, int maxBytes) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        parts.copy(part, from, Math.min(part.bytes(), from + maxBytes), out);
        return out.toByteArray();
    }

    private static int indexOfLineEnd(byte[] bytes, int from) {
        return IntStream.range(from, bytes.length)
                .filter(index -> bytes[index] == '\n')
                .findFirst()
                .orElse(-1);
    }
}
