package dev.postern.archive.console.view;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.postern.common.text.Text;
import java.util.List;
import java.util.SequencedMap;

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

    public List<String> changedSince(String version) {
        return html.keySet().stream()
                .filter(id -> !version.contains(hash(requireNonNull(html.get(id)))))
                .toList();
    }

    private static String hash(String region) {
        return Text.sha256(region.getBytes(UTF_8)).substring(0, 10);
    }
}
