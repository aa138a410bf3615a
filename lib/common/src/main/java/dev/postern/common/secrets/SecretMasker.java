package dev.postern.common.secrets;

import java.util.Comparator;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;

/** Replaces the secrets that a container knows, and any token in a well-known format, in the text that leaves it. */
public final class SecretMasker {
    /** Shorter values are too likely to be ordinary words. */
    private static final int SHORTEST = 8;

    private static final SecretScanner WELL_KNOWN = new SecretScanner(TokenFormats.all());

    /** Longest first, so that a secret which contains another leaves no remainder. */
    private final Set<String> secrets = new ConcurrentSkipListSet<>(
            Comparator.comparingInt(String::length).reversed().thenComparing(Comparator.naturalOrder()));

    /** Output is masked a line at a time and is often JSON, so each line counts, in both spellings. */
    public void add(String secret) {
        secret.lines()
                .map(String::strip)
                .filter(line -> line.length() >= SHORTEST)
                .forEach(line -> {
                    secrets.add(line);
                    secrets.add(new String(com.fasterxml.jackson.core.io.JsonStringEncoder.getInstance()
                            .quoteAsString(line)));
                });
    }

    public String apply(String text) {
        String masked = text;
        for (String secret : secrets) {
            masked = masked.replace(secret, "***");
        }
        return WELL_KNOWN.replace(masked, _ -> "***");
    }
}
