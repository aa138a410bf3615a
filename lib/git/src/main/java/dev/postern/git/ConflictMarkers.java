package dev.postern.git;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.FileMode;
import org.eclipse.jgit.lib.ObjectReader;

/** Finds the conflict markers that git writes into a file. */
public final class ConflictMarkers {
    /** The attribute {@code conflict-marker-size} can change the usual seven characters. */
    private static final Pattern OPENING = Pattern.compile("<{3,}+ .*", Pattern.DOTALL);

    private static final Pattern LABELLED_MARKER = Pattern.compile("(<{7,}+|>{7,}+) .*", Pattern.DOTALL);

    /** Each line is held as a string, which for a short line takes many times its size. */
    private static final int MAX_LINES = 400_000;

    /**
     * One conflict, or an opening or closing marker that remains of one.
     *
     * @param line the line of its first marker, counted from 1
     * @param text the whole conflict, including its markers
     * @param sides the two versions; empty for a marker that stands alone
     */
    public record Conflict(int line, String text, List<String> sides) {
        /** Returns the opening marker with its label, which stays the same when the lines around it are edited. */
        public String firstLine() {
            return text.lines().findFirst().orElse("");
        }
    }

    private ConflictMarkers() {}

    /**
     * Returns the file with each byte as one char and with LF line ends. Empty if it is too large to be source code.
     */
    public static String text(ObjectReader reader, TreeDiff.Entry file) throws IOException {
        return file.is(FileMode.TYPE_FILE)
                        && reader.getObjectSize(file.id(), Constants.OBJ_BLOB) <= WorkLimits.IN_MEMORY_BYTES
                ? new String(reader.open(file.id()).getCachedBytes(WorkLimits.IN_MEMORY_BYTES), ISO_8859_1)
                        .replace("\r\n", "\n")
                : "";
    }

    /** Finds none in a text that has too many lines to be source code. */
    public static List<Conflict> in(String text) {
        if ((!text.contains("<<< ") && !text.contains(">>> ")) || text.lines().count() > MAX_LINES) {
            return List.of();
        }
        List<String> lines = text.lines().toList();
        List<Conflict> conflicts = new ArrayList<>();
        for (int at = 0; at < lines.size(); at++) {
            Optional<Conflict> whole =
                    OPENING.matcher(lines.get(at)).matches() ? startingAt(lines, at) : Optional.empty();
            if (whole.isPresent()) {
                conflicts.add(whole.get());
                at += (int) whole.get().text().lines().count() - 1;
            } else if (LABELLED_MARKER.matcher(lines.get(at)).matches()) {
                conflicts.add(new Conflict(at + 1, lines.get(at), List.of()));
            }
        }
        return conflicts;
    }

    /** It reads no further than the next opening marker, so the whole search stays linear. */
    private static Optional<Conflict> startingAt(List<String> lines, int opening) {
        int size = lines.get(opening).indexOf(' ');
        String base = "|".repeat(size);
        String separator = "=".repeat(size);
        String closing = ">".repeat(size) + " ";
        int oursEnd = -1;
        int theirsStart = -1;
        for (int at = opening + 1;
                at < lines.size() && !OPENING.matcher(lines.get(at)).matches();
                at++) {
            String line = lines.get(at);
            if (oursEnd < 0 && (line.startsWith(base) || line.equals(separator))) {
                oursEnd = at;
            }
            if (theirsStart < 0 && line.equals(separator)) {
                theirsStart = at + 1;
            } else if (theirsStart > 0 && line.startsWith(closing)) {
                return Optional.of(new Conflict(
                        opening + 1,
                        join(lines, opening, at + 1),
                        List.of(join(lines, opening + 1, oursEnd), join(lines, theirsStart, at))));
            }
        }
        return Optional.empty();
    }

    private static String join(List<String> lines, int from, int to) {
        return String.join("\n", lines.subList(from, to));
    }
}
