package dev.postern.protocol;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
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

    private final List<SecretFormat> formats;

    /** By the first two bytes. Only where this is set is any pattern tried. */
    private final boolean[] mayOpen = new boolean[1 << 16];

    public SecretSearch(List<SecretFormat> formats) {
        this.formats = formats;
        formats.forEach(format ->
                format.openings().forEach(opening -> mayOpen[opening.charAt(0) << 8 | opening.charAt(1)] = true));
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
            if (mayOpen[(bytes[at] & 0xff) << 8 | (bytes[at + 1] & 0xff)]) {
                tryAt(text, at, found);
            }
        }
    }

    private void tryAt(String text, int at, Consumer<Match> found) {
        for (SecretFormat format : formats) {
            for (String opening : format.openings()) {
                if (text.startsWith(opening, at)) {
                    Matcher matcher = format.pattern()
                            .matcher(text)
                            .region(at, text.length())
                            .useTransparentBounds(true);
                    if (matcher.lookingAt()) {
                        found.accept(new Match(format, matcher.group()));
                    }
                }
            }
        }
    }
}
