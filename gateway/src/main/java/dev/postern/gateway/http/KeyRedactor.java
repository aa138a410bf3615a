package dev.postern.gateway.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Replaces the keys in a stream with asterisks. It buffers only trailing bytes that could be the start of a key. */
public final class KeyRedactor {
    /** Shorter values are too likely to be ordinary words. */
    private static final int MIN_SECRET_CHARS = 8;

    private final List<String> secrets;
    private String buffered = "";

    /** @param secrets in ASCII */
    public KeyRedactor(List<String> secrets) {
        this.secrets = secrets.stream()
                .filter(secret -> secret.length() >= MIN_SECRET_CHARS)
                .flatMap(secret -> Stream.of(secret, secret.replace("/", "\\/")))
                .distinct()
                .sorted(Comparator.comparingInt(String::length).reversed())
                .toList();
    }

    public String apply(String whole) {
        String text = whole;
        for (String secret : secrets) {
            text = text.replace(secret, "***");
        }
        return text;
    }

    /** Returns what can be passed on now. */
    byte[] next(byte[] bytes, int offset, int length) {
        String text = apply(buffered + new String(bytes, offset, length, ISO_8859_1));
        int safe = secrets.stream()
                .mapToInt(secret -> startOfPartialMatch(text, secret))
                .min()
                .orElse(text.length());
        buffered = text.substring(safe);
        return text.substring(0, safe).getBytes(ISO_8859_1);
    }

    /** Returns what is still buffered at the end of the stream. */
    byte[] rest() {
        return buffered.getBytes(ISO_8859_1);
    }

    private static int startOfPartialMatch(String text, String secret) {
        int at = Math.max(0, text.length() - secret.length() + 1);
        while (at < text.length() && !text.regionMatches(at, secret, 0, text.length() - at)) {
            at++;
        }
        return at;
    }
}
