package dev.postern.archive.console.view;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.postern.common.text.Text;
import java.util.List;
import java.util.SequencedMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The parts of a page that it keeps current. It asks for them with the version that it has, and gets only those that differ.
 *
 * @param html by the id of each region
 * @param seconds between two requests; 0 for a page that does not change
 */
public record LiveRegions(Address address, SequencedMap<String, String> html, int seconds) {
    public static final String VERSION = "live";

    public String version() {
        return html.values().stream().map(LiveRegions::hash).collect(joining(".", seconds + ".", ""));
    }

    public String pollAddress() {
        return address.with(VERSION, version()).href();
    }

    /** Whether a version can be one of this page. An error page at the same address has other regions. */
    public boolean hasRegionsOf(String version) {
        return hashesIn(version).size() == html.size();
    }

    /** Each region is compared with its own hash, because two regions can have the same content. */
    public List<String> changedSince(String version) {
        List<String> known = hashesIn(version);
        List<String> current = hashesIn(version());
        List<String> ids = List.copyOf(html.keySet());
        return IntStream.range(0, ids.size())
                .filter(index -> !current.get(index).equals(known.get(index)))
                .mapToObj(ids::get)
                .toList();
    }

    private static List<String> hashesIn(String version) {
        return Stream.of(version.split("\\.")).skip(1).toList();
    }

    private static String hash(String region) {
        return Text.sha256(region.getBytes(UTF_8)).substring(0, 10);
    }
}
