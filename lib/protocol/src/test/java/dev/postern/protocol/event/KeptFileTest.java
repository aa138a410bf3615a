package dev.postern.protocol.event;

import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.common.text.Json;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class KeptFileTest {
    private static List<String> lines(byte[] content) {
        return Stream.concat(
                        KeptFile.BUNDLE.toChunks(content).stream(), Stream.of(new Event.Kept(KeptWork.lost("any"))))
                .map(Json::write)
                .collect(Collectors.toCollection(ArrayList::new));
    }

    private static byte[] random(int length) {
        byte[] content = new byte[length];
        new Random(length).nextBytes(content);
        return content;
    }

    @Property(seed = "10", tries = 100)
    void aFileIsReadFromAmongOtherLogLines(@ForAll @IntRange(min = 0, max = 40_000) int length) {
        List<String> log = lines(random(length));
        log.add(1, "noise\n" + Json.write(KeptFile.SUMMARY.toChunks(new byte[3]).getFirst()));

        assertThat(log).allMatch(line -> line.length() < 16_000);
        assertThat(KeptFile.BUNDLE.readFrom(String.join("\n", log)).orElseThrow())
                .isEqualTo(random(length));
    }

    @Example
    void theLastCopyThatAKeptEventFollowsIsRead() {
        List<String> log = lines(random(20_000));
        log.addAll(lines(random(30_000)));
        log.addAll(lines(random(40_000)).subList(0, 2));

        assertThat(KeptFile.BUNDLE.readFrom(String.join("\n", log)).orElseThrow())
                .isEqualTo(random(30_000));
    }

    @Property(seed = "11", tries = 300)
    void aDamagedLogGivesNothingOrTheWholeFile(
            @ForAll @IntRange(min = 0, max = 27_000) int at,
            @ForAll @IntRange(min = 0, max = 13_000) int dropped,
            @ForAll char inserted) {
        StringBuilder log = new StringBuilder(String.join("\n", lines(random(20_000))))
                .replace(at, at + dropped, String.valueOf(inserted));

        assertThat(KeptFile.BUNDLE.readFrom(log.toString()).stream())
                .allMatch(content -> Arrays.equals(content, random(20_000)));
    }
}
