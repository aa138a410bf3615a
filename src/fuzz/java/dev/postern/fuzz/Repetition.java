package dev.postern.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** An input in which one fragment is repeated to any length. Each char is one byte. */
record Repetition(String before, String fragment, String after) {
    /** Such a file has the repetition as JSON, in place of the long input. */
    static final String FILE_SUFFIX = ".repetition";

    private static final Pattern TOKEN = Pattern.compile("(?s)[A-Za-z]+|\\d+|.");
    private static final int MAX_TOKENS = 6;

    /** Repeats the whole seed, each line and each short run of tokens, with and without the rest of the seed. */
    static Stream<Repetition> of(byte[] bytes) {
        String seed = new String(bytes, ISO_8859_1);
        List<MatchResult> tokens = TOKEN.matcher(seed).results().toList();
        Stream<Repetition> runs = IntStream.range(0, tokens.size())
                .boxed()
                .flatMap(first -> tokens.stream()
                        .skip(first)
                        .limit(MAX_TOKENS)
                        .map(last -> at(seed, tokens.get(first).start(), last.end())));
        Stream<Repetition> lines =
                Pattern.compile("(?d).*\n").matcher(seed).results().map(line -> at(seed, line.start(), line.end()));
        return Stream.concat(Stream.of(at(seed, 0, seed.length())), Stream.concat(lines, runs))
                .flatMap(whole -> Stream.of(whole, new Repetition(whole.before, whole.fragment, "")))
                .distinct();
    }

    private static Repetition at(String seed, int from, int to) {
        return new Repetition(seed.substring(0, from), seed.substring(from, to), seed.substring(to));
    }

    byte[] expandTo(int bytes) {
        int times = Math.max(1, (bytes - before.length() - after.length()) / fragment.length());
        return (before + fragment.repeat(times) + after).getBytes(ISO_8859_1);
    }
}
