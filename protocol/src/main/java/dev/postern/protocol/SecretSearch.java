package dev.postern.protocol;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Matcher;

/** Finds secrets in any bytes, in one pass and in constant memory. */
public final class SecretSearch {
    private static final int PIECE = 64 << 10;

    /** @param text the match, with each byte as one char */
    public record Match(SecretFormat format, String text) {
        @Override
        public String toString() {
            return format.name();
        }
    }

    private record Opening(String text, SecretFormat format) {}

    /** By their first two bytes. Only where one of them stands is its pattern tried. */
    private final Map<Integer, List<Opening>> openings = new HashMap<>();

    private final boolean[] mayOpen = new boolean[1 << 16];
    private final Runnable onAttempt;

    public SecretSearch(List<SecretFormat> formats) {
        this(formats, () -> {});
    }

    /** @param onAttempt runs before each use of a pattern, which is the costly part, and may throw to end the search */
    public SecretSearch(List<SecretFormat> formats, Runnable onAttempt) {
        this.onAttempt = onAttempt;
        for (SecretFormat format : formats) {
            for (String opening : format.openings()) {
                int key = opening.charAt(0) << 8 | opening.charAt(1);
                mayOpen[key] = true;
                openings.computeIfAbsent(key, _ -> new ArrayList<>()).add(new Opening(opening, format));
            }
        }
    }

    public List<Match> in(byte[] bytes) {
        List<Match> matches = new ArrayList<>();
        search(bytes, 0, bytes.length, bytes.length, matches::add);
        return matches;
    }

    public void in(InputStream stream, Consumer<Match> found) throws IOException {
        byte[] piece = stream.readNBytes(PIECE);
        int from = 0;
        int length = piece.length;
        while (length == PIECE) {
            // A match that starts later may run past this piece. One byte before it is kept, for patterns that look
            // behind.
            int until = PIECE - SecretFormat.MAX_MATCH - 1;
            search(piece, from, until, length, found);
            int kept = PIECE - until + 1;
            System.arraycopy(piece, until - 1, piece, 0, kept);
            length = kept + stream.readNBytes(piece, kept, PIECE - kept);
            from = 1;
        }
        search(piece, from, length, length, found);
    }

    private void search(byte[] bytes, int from, int until, int length, Consumer<Match> found) {
        String text = new String(bytes, 0, length, ISO_8859_1);
        for (int at = from; at < Math.min(until, length - 1); at++) {
            int key = (bytes[at] & 0xff) << 8 | (bytes[at + 1] & 0xff);
            if (mayOpen[key]) {
                tryAt(text, at, openings.getOrDefault(key, List.of()), found);
            }
        }
    }

    private void tryAt(String text, int at, List<Opening> candidates, Consumer<Match> found) {
        for (Opening opening : candidates) {
            if (text.startsWith(opening.text(), at)) {
                onAttempt.run();
                Matcher matcher = opening.format()
                        .pattern()
                        .matcher(text)
                        .region(at, text.length())
                        .useTransparentBounds(true);
                if (matcher.lookingAt()) {
                    found.accept(new Match(opening.format(), matcher.group()));
                }
            }
        }
    }
}
