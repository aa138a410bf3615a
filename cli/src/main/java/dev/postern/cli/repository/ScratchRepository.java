package dev.postern.cli.repository;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.postern.common.RunFailure;
import dev.postern.forge.auth.Credential;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A bare repository in a temporary folder, so that nothing of an agent's is checked out or lands in the user's clone. */
public final class ScratchRepository implements AutoCloseable {
    private final Path folder;

    private ScratchRepository(Path folder) {
        this.folder = folder;
    }

    public static ScratchRepository create() throws RunFailure, IOException {
        ScratchRepository repository = new ScratchRepository(Files.createTempDirectory("kubectl-agent"));
        repository.git(Map.of(), List.of("init", "--quiet", "--bare", "--template="));
        return repository;
    }

    public void fetch(URI url, @Nullable Credential credential, List<String> commits) throws RunFailure {
        git(
                credential == null
                        ? Map.of()
                        : Map.of(
                                "GIT_CONFIG_COUNT",
                                "1",
                                "GIT_CONFIG_KEY_0",
                                "http.extraHeader",
                                "GIT_CONFIG_VALUE_0",
                                "Authorization: " + credential.basic()),
                Stream.concat(
                                Stream.of(
                                        "-c",
                                        "http.followRedirects=false",
                                        "fetch",
                                        "--quiet",
                                        "--depth=1",
                                        "--",
                                        url.toString()),
                                commits.stream())
                        .toList());
        // Git takes a bundle only if refs reach what it builds on.
        for (String commit : commits) {
            git(Map.of(), List.of("update-ref", "refs/known/" + commit, commit));
        }
    }

    public void unbundle(byte[] bundle) throws RunFailure, IOException {
        git(
                Map.of(),
                List.of(
                        "bundle",
                        "unbundle",
                        Files.write(folder.resolve("work.bundle"), bundle).toString()));
    }

    /** The commits that lead to one and not to any of the others, of which some may be absent. */
    public String log(String commit, List<String> known) throws RunFailure {
        return git(
                Map.of(),
                Stream.concat(
                                Stream.of(
                                        "log",
                                        "--ignore-missing",
                                        "--reverse",
                                        "--patch",
                                        "--stat",
                                        "--no-color",
                                        "--no-ext-diff",
                                        "--no-textconv",
                                        "--no-show-signature",
                                        "--end-of-options",
                                        commit),
                                known.stream().map(id -> "^" + id))
                        .toList());
    }

    private String git(Map<String, String> variables, List<String> arguments) throws RunFailure {
        ProcessBuilder builder = new ProcessBuilder(
                        Stream.concat(Stream.of("git", "--git-dir=" + folder), arguments.stream())
                                .toList())
                .redirectErrorStream(true);
        builder.environment().putAll(variables);
        try {
            Process git = builder.start();
            git.getOutputStream().close();
            String output = new String(git.getInputStream().readAllBytes(), UTF_8);
            if (git.onExit().join().exitValue() != 0) {
                throw new RunFailure("git failed: " + output.strip());
            }
            return output;
        } catch (IOException e) {
            throw new RunFailure("could not run git", e);
        }
    }

    @Override
    public void close() throws IOException {
        try (Stream<Path> tree = Files.walk(folder)) {
            for (Path path : tree.toList().reversed()) {
                Files.delete(path);
            }
        }
    }
}
