package dev.postern.init;

import static java.util.Objects.requireNonNull;

import dev.postern.common.RunFailure;
import dev.postern.protocol.plan.PodPaths;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Gives the verifier its own copy of the clones, which the agent's container never mounts. */
record VerifierWorkspace(PodPaths paths) {
    /** The verifier reads the objects from the courier's repository, and makes its own checkout. */
    private static final Set<String> NOT_COPIED = Set.of("objects", "index");

    /** Copies a repository that the run does not deliver to, with all of its files. */
    void addOther(WorkingCopy copy) throws IOException {
        copy(copy.git().directory());
    }

    /** Copies only the git directory and the submodules of the repository that the run delivers to. */
    void addDelivered(WorkingCopy copy) throws RunFailure, IOException {
        Path clone = copy.git().directory();
        try (Stream<Path> entries = Files.list(clone.resolve(".git"))) {
            for (Path entry : entries.filter(
                            path -> !NOT_COPIED.contains(path.getFileName().toString()))
                    .toList()) {
                copy(entry);
            }
        }
        Files.writeString(
                Files.createDirectories(counterpart(clone.resolve(".git/objects/info")))
                        .resolve("alternates"),
                paths.baseRepository().resolve("objects") + "\n");
        for (Path submodule : copy.repo().submodules() ? Submodules.folders(copy.git()) : List.<Path>of()) {
            copy(submodule);
        }
    }

    private void copy(Path source) throws IOException {
        Files.createDirectories(requireNonNull(counterpart(source).getParent()));
        Folders.copy(source, counterpart(source));
    }

    private Path counterpart(Path inWorkspace) {
        return paths.verifierWorkspace().resolve(paths.workspace().relativize(inWorkspace));
    }
}
