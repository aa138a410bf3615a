package dev.postern.cli.init;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.postern.common.RunFailure;
import dev.postern.common.hosts.Destination;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The files in the top folder of a repository. Their text comes from anyone who can commit, so it is never run. */
record BuildFiles(Path root) {
    private static final int MAX_FILE_BYTES = 64 << 20;

    boolean has(String name) {
        return Files.exists(root.resolve(name));
    }

    Optional<String> firstOf(String... names) {
        return Stream.of(names).filter(this::has).findFirst();
    }

    /** Returns an empty text if there is no such file. */
    String text(String name) throws RunFailure {
        Path file = root.resolve(name);
        if (!Files.isRegularFile(file)) {
            return "";
        }
        try {
            if (Files.size(file) > MAX_FILE_BYTES) {
                throw new RunFailure(name + " is past the limit of 64 MiB");
            }
            return new String(Files.readAllBytes(file), UTF_8).replace("\uFEFF", "");
        } catch (IOException e) {
            throw new RunFailure("could not read " + name, e);
        }
    }

    /** Returns the first group of each match, in the order of the files. */
    List<String> find(String regex, String... names) throws RunFailure {
        Pattern pattern = Pattern.compile(regex, Pattern.MULTILINE);
        List<String> found = new ArrayList<>();
        for (String name : names) {
            pattern.matcher(text(name)).results().forEach(match -> found.add(match.group(1)));
        }
        return found;
    }

    Optional<String> findFirst(String regex, String... names) throws RunFailure {
        return find(regex, names).stream().findFirst();
    }

    /** Returns the host of each URL that follows the prefix, which is a regular expression, as an entry of {@code network.allow}. */
    List<String> hostsAfter(String prefix, String... names) throws RunFailure {
        // A properties file writes the colon with a backslash.
        return find(prefix + "(https?\\\\?://[^/\\s\"'<]+)", names).stream()
                .distinct()
                .map(url -> url.replace("\\", ""))
                .flatMap(url -> Destination.parse(
                        url.replaceFirst("^https?://(.*@)?", ""), url.startsWith("https") ? Destination.HTTPS_PORT : 80)
                        .stream())
                .map(Destination::toString)
                .distinct()
                .toList();
    }
}
