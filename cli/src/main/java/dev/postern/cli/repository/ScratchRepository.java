package dev.postern.cli.repository;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.postern.common.RunFailure;
import dev.postern.forge.auth.Credential;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A temporary bare repository, so that an agent's work is never checked out and never enters the user's own clone. */
public final class ScratchRepository implements AutoCloseable {
    private static final Pattern PREREQUISITE_LINE = Pattern.compile("(?m)^-([0-9a-f]{40})");

    private static final int MAX_HEADER_BYTES = 1 << 20;

    private final Path directory;

    private ScratchRepository(Path directory) {
        this.directory = directory;
    }

    public static ScratchRepository create() throws RunFailure, IOException {
        ScratchRepository repository = new ScratchRepository(Files.createTempDirectory("kubectl-agent"));
        try {
            repository.git().run("init", "--quiet", "--bare", "--template=");
            return repository;
        } catch (RunFailure e) {
            repository.close();
            throw e;
        }
    }

    /** Where to put the bundle. */
    public Path bundleFile() {
        return directory.resolve("work.bundle");
    }

    /** Returns the commits that must be fetched before the bundle can be unpacked. */
    public List<String> prerequisitesOfBundle() throws IOException {
        String header;
        try (InputStream bundle = Files.newInputStream(bundleFile())) {
            header = new String(bundle.readNBytes(MAX_HEADER_BYTES), ISO_8859_1).split("\n\n", 2)[0];
        }
        return PREREQUISITE_LINE
                .matcher(header)
                .results()
                .map(line -> line.group(1))
                .toList();
    }

    public void fetch(URI url, @Nullable Credential credential, List<String> commits) throws RunFailure {
        // The credential goes into the environment, because other users of this machine can read a command line.
        Map<String, String> environment = credential == null
                ? Map.of()
                : Map.ofEntries(
                        Map.entry("GIT_CONFIG_COUNT", "1"),
                        Map.entry("GIT_CONFIG_KEY_0", "http.extraHeader"),
                        Map.entry("GIT_CONFIG_VALUE_0", "Authorization: " + credential.basic()));
        git().run(
                        environment,
                        Stream.concat(
                                Stream.of(
                                        "-c",
                                        "http.followRedirects=false",
                                        "fetch",
                                        "--quiet",
                                        "--depth=1",
                                        "--",
                                        url.toString()),
                                commits.stream()));
        // Git accepts a bundle only if its prerequisites are reachable from refs.
        for (String commit : commits) {
            git().run("update-ref", "refs/known/" + commit, commit);
        }
    }

    public void unbundle() throws RunFailure {
        git().run("bundle", "unbundle", bundleFile().toString());
    }

    /** Passes on the patches of the commits that lead to {@code tip} but not to an excluded commit, which need not exist. */
    public void log(String tip, List<String> excluded, Consumer<String> lines) throws RunFailure {
        Stream<String> log = Stream.of(
                "log",
                "--ignore-missing",
                "--reverse",
                "--patch",
                "--stat",
                // By default, git shows nothing of a merge commit, which can change any file.
                "-m",
                "--no-color",
                "--no-ext-diff",
                "--no-textconv",
                "--no-show-signature",
                "--end-of-options",
                tip);
        git().forEachLine(Stream.concat(log, excluded.stream().map(commit -> "^" + commit)), lines);
    }

    private Git git() {
        return new Git(List.of("--git-dir=" + directory));
    }

    @Override
    public void close() throws IOException {
        try (Stream<Path> tree = Files.walk(directory)) {
            for (Path path : tree.toList().reversed()) {
                Files.delete(path);
            }
        }
    }
}
