package dev.postern.archive.console.view;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.postern.protocol.archive.RunSummary;
import java.net.URLEncoder;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An address in the console, from which a page derives its links. */
public record Address(String path, SortedMap<String, String> query) {

    public static Address of(String... segments) {
        return new Address(Stream.of(segments).map(Address::encode).collect(joining("/", "/", "")), new TreeMap<>());
    }

    /** The address includes the uid, because a later run can have the same name. */
    public static Address of(RunSummary run) {
        return of("runs", run.namespace(), run.name()).with("uid", run.uid());
    }

    /** Returns null, for which a template leaves the attribute out, unless it is the address of a web page. */
    public static @Nullable String external(@Nullable String url) {
        return url != null && url.matches("https?://\\S+") ? url : null;
    }

    /** @param value null or empty to remove the parameter */
    public Address with(String name, @Nullable Object value) {
        SortedMap<String, String> changed = new TreeMap<>(query);
        changed.compute(name, (_, _) -> value == null || value.toString().isEmpty() ? null : value.toString());
        return new Address(path, changed);
    }

    /** Returns the empty string if the parameter is absent. */
    public String get(String name) {
        return query.getOrDefault(name, "");
    }

    public Optional<String> find(String name) {
        return Optional.ofNullable(query.get(name));
    }

    public long number(String name, long absent) {
        return find(name).map(Long::parseLong).orElse(absent);
    }

    public String href() {
        return path
                + query.entrySet().stream()
                        .map(parameter -> encode(parameter.getKey()) + "=" + encode(parameter.getValue()))
                        .collect(joining("&", query.isEmpty() ? "" : "?", ""));
    }

    private static String encode(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }
}
