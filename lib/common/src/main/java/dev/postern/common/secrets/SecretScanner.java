package dev.postern.common.secrets;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds secrets in any bytes, in one pass and in constant memory. */
public final class SecretScanner {
    /** What {@link #redact} puts in the place of a secret. */
    public static final String REDACTED = "REDACTED";

    private static final int BUFFER_BYTES = 64 << 10;
    private static final int REDACTION_PASSES = 4;
    private static final Pattern ALL_BUT_LINE_BREAKS = Pattern.compile("[^\\r\\n]++");

    /** A prefix this short, such as {@code sk-}, is in much ordinary text. Its pattern reads no further than the word. */
    private static final int SHORT_PREFIX = 4;

    private static final Pattern LONG_WORD = Pattern.compile("[\\w.-]{80}");

    /**
     * A secret, which is equal to the same secret in any other place.
     *
     * @param text the match, with each byte as one char
     */
    public record Match(SecretFormat format, String text) {
        @Override
        public String toString() {
            return format.name();
        }
    }

    /** @param line where the secret starts, counted from 1 */
    public record Finding(Match match, long line) {}

    private record Prefix(String text, SecretFormat format) {}

    private record Hit(SecretFormat format, MatchResult result, long line) {
        Finding finding() {
            return new Finding(new Match(format, result.group()), line);
        }
    }

    /** The prefixes, keyed by their first two bytes. A pattern is tried only where one of its prefixes occurs. */
    private final Map<Integer, List<Prefix>> prefixes = new HashMap<>();

    private final boolean[] startsPrefix = new boolean[1 << 16];
    private final Runnable onAttempt;

    public SecretScanner(List<SecretFormat> formats) {
        this(formats, () -> {});
    }

    /** @param onAttempt runs for each match and each costly use of a pattern, and may throw to end the search */
    public SecretScanner(List<SecretFormat> formats, Runnable onAttempt) {
        this.onAttempt = onAttempt;
        for (SecretFormat format : formats) {
            for (String prefix : format.prefixes()) {
                int key = key(prefix, 0);
                startsPrefix[key] = true;
                prefixes.computeIfAbsent(key, _ -> new ArrayList<>()).add(new Prefix(prefix, format));
            }
        }
    }

    public List<Match> matchesIn(byte[] bytes) {
        return find(bytes).stream().map(Finding::match).toList();
    }

    public List<Finding> find(byte[] bytes) {
        return hits(new String(bytes, ISO_8859_1)).stream().map(Hit::finding).toList();
    }

    public void find(InputStream stream, Consumer<Finding> found) throws IOException {
        Consumer<Hit> report = hit -> found.accept(hit.finding());
        byte[] piece = stream.readNBytes(BUFFER_BYTES);
        int from = 0;
        int length = piece.length;
        long line = 1;
        while (length == BUFFER_BYTES) {
            // A match that starts later may run past this piece.
            int until = BUFFER_BYTES - SecretFormat.MAX_MATCH - 1;
            line = search(new String(piece, ISO_8859_1), from, until, line, report);
            from = SecretFormat.MAX_LOOKBEHIND;
            int kept = BUFFER_BYTES - until + from;
            System.arraycopy(piece, until - from, piece, 0, kept);
            length = kept + stream.readNBytes(piece, kept, BUFFER_BYTES - kept);
        }
        search(new String(piece, 0, length, ISO_8859_1), from, length, line, report);
    }

    /**
     * Returns the content with {@link #REDACTED} for each secret, followed by the line breaks that the secret had. A
     * search of the result finds nothing.
     */
    public byte[] redact(byte[] content) {
        String text = new String(content, ISO_8859_1);
        // A replacement can form a new match with its neighbours. Only content that was built for it keeps doing so.
        for (int pass = 0; pass < REDACTION_PASSES; pass++) {
            List<Hit> hits = hits(text);
            if (hits.isEmpty()) {
                return text.getBytes(ISO_8859_1);
            }
            text = replace(
                    text,
                    hits,
                    secret -> REDACTED + ALL_BUT_LINE_BREAKS.matcher(secret).replaceAll(""));
        }
        return REDACTED.getBytes(ISO_8859_1);
    }

    /** For formats that are all ASCII, the text may hold any characters. */
    String replace(String text, UnaryOperator<String> replacement) {
        List<Hit> hits = hits(text);
        return hits.isEmpty() ? text : replace(text, hits, replacement);
    }

    /** Secrets that overlap are replaced as one. */
    private static String replace(String text, List<Hit> hits, UnaryOperator<String> replacement) {
        StringBuilder result = new StringBuilder(text.length());
        int end = 0;
        int next = 0;
        while (next < hits.size()) {
            int start = hits.get(next).result().start();
            result.append(text, end, start);
            do {
                Hit hit = hits.get(next++);
                end = Math.max(end, hit.format().extent().end(text, hit.result()));
            } while (next < hits.size() && hits.get(next).result().start() < end);
            result.append(replacement.apply(text.substring(start, end)));
        }
        return result.append(text, end, text.length()).toString();
    }

    private List<Hit> hits(String text) {
        List<Hit> hits = new ArrayList<>();
        search(text, 0, text.length(), 1, hits::add);
        return hits;
    }

    /** Returns the number of the line in which the search ended. */
    private long search(String text, int from, int until, long firstLine, Consumer<Hit> found) {
        long line = firstLine;
        int end = Math.min(until, text.length() - 1);
        for (int at = from; at < end; at++) {
            int key = key(text, at);
            if (startsPrefix[key]) {
                tryAt(text, at, line, prefixes.getOrDefault(key, List.of()), found);
            }
            line += text.charAt(at) == '\n' ? 1 : 0;
        }
        return line;
    }

    private static int key(String text, int at) {
        return (text.charAt(at) & 0xff) << 8 | (text.charAt(at + 1) & 0xff);
    }

    private void tryAt(String text, int at, long line, List<Prefix> candidates, Consumer<Hit> found) {
        for (Prefix prefix : candidates) {
            if (text.startsWith(prefix.text(), at)) {
                SecretFormat format = prefix.format();
                Matcher matcher = matcherAt(format.pattern(), text, at);
                boolean matches = matcher.lookingAt();
                if (matches
                        || prefix.text().length() > SHORT_PREFIX
                        || matcherAt(LONG_WORD, text, at).lookingAt()) {
                    onAttempt.run();
                }
                if (matches && format.check().isSecret(text, matcher)) {
                    found.accept(new Hit(format, matcher.toMatchResult(), line));
                }
            }
        }
    }

    private static Matcher matcherAt(Pattern pattern, String text, int at) {
        return pattern.matcher(text).region(at, text.length()).useTransparentBounds(true);
    }
}
