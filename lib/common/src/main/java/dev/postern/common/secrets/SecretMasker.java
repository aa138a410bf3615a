package dev.postern.common.secrets;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.Stream;

/** Replaces the secrets that a container knows, and any token in a well-known format, in the text that leaves it. */
public final class SecretMasker {
    /** Shorter values are too likely to be ordinary words. */
    private static final int SHORTEST = 8;

    private static final SecretScanner WELL_KNOWN = new SecretScanner(TokenFormats.all());

    /**
     * How many times each secret has been added and not removed. The longest come first, so that a secret which contains
     * another leaves no remainder.
     */
    private final Map<String, Long> secrets = new ConcurrentSkipListMap<>(
            Comparator.comparingInt(String::length).reversed().thenComparing(Comparator.naturalOrder()));

    /** A credential that is replaced again and again. Only its latest values are masked, so memory use stays constant. */
    public final class Rotation {
        private final int kept;
        private final Deque<List<String>> values = new ArrayDeque<>();

        private Rotation(int kept) {
            this.kept = kept;
        }

        /** @param forms each form in which the new value can appear */
        public synchronized void add(List<String> forms) {
            forms.forEach(SecretMasker.this::add);
            values.addLast(forms);
            if (values.size() > kept) {
                values.removeFirst().forEach(SecretMasker.this::remove);
            }
        }
    }

    public Rotation newRotation(int kept) {
        return new Rotation(kept);
    }

    public void add(String secret) {
        spellings(secret).forEach(spelling -> secrets.merge(spelling, 1L, Long::sum));
    }

    private void remove(String secret) {
        spellings(secret)
                .forEach(spelling -> secrets.computeIfPresent(spelling, (_, count) -> count > 1 ? count - 1 : null));
    }

    /** Output is masked a line at a time and is often JSON, so each line is masked both as it is and escaped. */
    private static Stream<String> spellings(String secret) {
        return secret.lines()
                .map(String::strip)
                .filter(line -> line.length() >= SHORTEST)
                .flatMap(line -> Stream.of(
                        line, new String(JsonStringEncoder.getInstance().quoteAsString(line))));
    }

    /** Also removes private keys, which span several lines. */
    public String applyToWholeText(String text) {
        return PrivateKeys.SCANNER.replace(apply(text), _ -> "***");
    }

    /** Most programs mask single lines, and need not compile these patterns. */
    private static final class PrivateKeys {
        static final SecretScanner SCANNER = new SecretScanner(PrivateKeyFormats.all());
    }

    public String apply(String text) {
        String masked = text;
        for (String secret : secrets.keySet()) {
            masked = masked.replace(secret, "***");
        }
        return WELL_KNOWN.replace(masked, _ -> "***");
    }
}
