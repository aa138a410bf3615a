package dev.postern.supervisor.workspace.git;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.stream.Collectors.joining;

import dev.postern.git.WorkLimits;
import dev.postern.supervisor.confinement.ProcessStarter;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Optional;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.util.FileUtils;

/**
 * Runs the runtime's own git on a working tree, with a temporary git folder that the agent never had access to. Git
 * therefore obeys the tree's attributes and ignore rules, but none of the agent's hooks, filters or settings. It
 * changes a copy of the index, and adds only objects to the real repository.
 */
public final class IsolatedGit implements Closeable {
    private final WorkTree tree;
    private final Path gitFolder;
    private final ProcessStarter starter;

    /** Git ended with an error. */
    public static final class Failure extends IOException {
        Failure(String message) {
            super(message);
        }
    }

    private interface OutputReader<T> {
        T read(InputStream stdout) throws IOException;
    }

    /** @param config the clone's configuration, from before the agent started */
    IsolatedGit(WorkTree tree, Optional<ObjectId> head, String config, Path scratch, ProcessStarter starter)
            throws IOException {
        this.starter = starter;
        this.tree = tree;
        this.gitFolder = Files.createTempDirectory(scratch, "git");
        Files.createDirectory(gitFolder.resolve("refs"));
        Files.writeString(gitFolder.resolve("config"), config);
        Files.writeString(
                gitFolder.resolve(Constants.HEAD), head.map(ObjectId::name).orElse("ref: refs/heads/unborn") + "\n");
        Files.createSymbolicLink(gitFolder.resolve("info"), tree.commonFolder().resolve("info"));
        try (DirectoryStream<Path> indexes = Files.newDirectoryStream(tree.gitFolder(), "{index,sharedindex.*}")) {
            for (Path index : indexes) {
                // Git needs the index's timestamp to detect files that changed in the same instant.
                Files.copy(index, gitFolder.resolve(index.getFileName()), StandardCopyOption.COPY_ATTRIBUTES);
            }
        }
    }

    public WorkTree tree() {
        return tree;
    }

    /** Returns the NUL-separated fields of the output, with each byte as one char. */
    public List<String> runAndSplit(List<RawPath> input, String... arguments) throws IOException {
        String output = run(input, arguments);
        return output.isEmpty() ? List.of() : List.of(output.split("\0"));
    }

    /** Returns the output, with each byte as one char. */
    public String run(List<RawPath> input, String... arguments) throws IOException {
        return runAndRead(input, stdout -> new String(stdout.readAllBytes(), ISO_8859_1), arguments);
    }

    /**
     * Returns a file with the patch between two trees, which is valid until the next call. The patch avoids git's binary
     * format, in which the courier could not detect a credential.
     *
     * @throws WorkLimits.Exceeded if the patch is larger than a file of the agent's work may be
     */
    public Path writePatch(ObjectId from, ObjectId to) throws IOException {
        Path patch = gitFolder.resolve("patch");
        try (FileChannel file = FileChannel.open(patch, CREATE, TRUNCATE_EXISTING, WRITE)) {
            OutputReader<Path> copy = stdout -> {
                long size = file.transferFrom(Channels.newChannel(stdout), 0, WorkLimits.FILE_BYTES + 1);
                WorkLimits.checkBytes(size, WorkLimits.FILE_BYTES, "the size of the patch");
                return patch;
            };
            return runAndRead(List.of(), copy, "diff-tree", "--patch", "--text", from.name(), to.name());
        }
    }

    private <T> T runAndRead(List<RawPath> input, OutputReader<T> reader, String... arguments) throws IOException {
        Path stdin = Files.writeString(
                gitFolder.resolve("stdin"),
                input.stream().map(path -> path.bytes() + "\0").collect(joining()),
                ISO_8859_1);
        Path stderr = gitFolder.resolve("stderr");
        Process git =
                starter.start(command(arguments).redirectInput(stdin.toFile()).redirectError(stderr.toFile())::start);
        try (InputStream stdout = git.getInputStream()) {
            T output = reader.read(stdout);
            int exitCode = git.onExit().join().exitValue();
            String errors = WorkTree.read(stderr);
            // For a name that git refuses, such as git~1, update-index prints this warning and exits with 0.
            if (exitCode != 0 || errors.contains("Ignoring path")) {
                throw new Failure("git " + arguments[0] + " failed: " + errors);
            }
            return output;
        } finally {
            git.destroyForcibly();
        }
    }

    private ProcessBuilder command(String... arguments) {
        ProcessBuilder builder = RuntimeGit.command(tree.directory(), gitFolder, arguments);
        builder.environment()
                .put(
                        "GIT_OBJECT_DIRECTORY",
                        tree.commonFolder().resolve(Constants.OBJECTS).toString());
        return builder;
    }

    /** The copy of the index that git changes. */
    Path index() {
        return gitFolder.resolve("index");
    }

    /** Replaces the working tree's own index with the copy. */
    void saveIndex() throws IOException {
        Files.copy(
                index(),
                tree.gitFolder().resolve("index"),
                StandardCopyOption.REPLACE_EXISTING,
                StandardCopyOption.COPY_ATTRIBUTES);
    }

    @Override
    public void close() throws IOException {
        FileUtils.delete(gitFolder.toFile(), FileUtils.RECURSIVE);
    }
}
