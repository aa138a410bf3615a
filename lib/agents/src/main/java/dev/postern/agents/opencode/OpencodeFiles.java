package dev.postern.agents.opencode;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.postern.agents.spi.AgentEnvironment;
import dev.postern.agents.spi.AgentTask;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/** The places from which opencode takes settings, plugins and instructions in spite of every switch. */
final class OpencodeFiles {
    private static final List<String> PROJECT_FILES = List.of(".opencode", "opencode.json", "opencode.jsonc");

    /** When its tool reads a file in a subfolder, the CLI adds these from that folder, wherever they lead. */
    private static final List<String> NESTED_INSTRUCTION_FILES = List.of("AGENTS.md", "CONTEXT.md");

    private OpencodeFiles() {}

    static boolean isSafeToStartIn(AgentTask task) {
        return !hasProjectFiles(task.directory())
                && task.guidance().outsideLinks().stream()
                        .filter(link -> !task.directory().equals(link.getParent()))
                        .noneMatch(link -> NESTED_INSTRUCTION_FILES.stream().anyMatch(link::endsWith));
    }

    static boolean hasProjectFiles(Path directory) {
        return projectFilesIn(directory).anyMatch(file -> Files.exists(file, NOFOLLOW_LINKS));
    }

    /** Returns the patterns of the permission {@code edit} that match those files. */
    static Stream<String> projectFilePatterns() {
        return PROJECT_FILES.stream().flatMap(name -> Stream.of(name, name + "/*"));
    }

    /** The CLI downloads its plugin library, unless it cannot write to the folder of its settings. */
    static void preventPluginInstall(AgentEnvironment environment) throws IOException {
        Path folder = Files.createDirectories(userFolder(environment, "XDG_CONFIG_HOME", ".config"));
        if (Files.isWritable(folder)) {
            Files.writeString(folder.resolve(".gitignore"), "");
            Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("r-xr-xr-x"));
        }
    }

    /**
     * Renames whatever the agent may have left in these places, outside the clone. Variables could point the CLI at
     * other folders, but they would also take the agent's build tools away from their caches.
     */
    static void setAside(AgentEnvironment environment, Path startDirectory, Path clone, Path podRoot)
            throws IOException {
        Stream<Path> userFolders = Stream.of(
                environment.home().resolve(".opencode"),
                userFolder(environment, "XDG_CONFIG_HOME", ".config"),
                userFolder(environment, "XDG_CACHE_HOME", ".cache"),
                userFolder(environment, "XDG_DATA_HOME", ".local/share"));
        Stream<Path> projectFiles = Stream.iterate(
                        startDirectory, folder -> folder != null && folder.startsWith(podRoot), Path::getParent)
                .filter(folder -> !folder.equals(clone))
                .flatMap(OpencodeFiles::projectFilesIn);
        for (Path path : Stream.concat(userFolders, projectFiles).toList()) {
            try {
                Files.move(path, path.resolveSibling("unused-" + UUID.randomUUID()), StandardCopyOption.ATOMIC_MOVE);
            } catch (FileSystemException _) {
                // Nothing is there, or it is a part of the Station's image or one of its mounts.
            }
        }
    }

    private static Stream<Path> projectFilesIn(Path directory) {
        return PROJECT_FILES.stream().map(directory::resolve);
    }

    private static Path userFolder(AgentEnvironment environment, String variable, String belowHome) {
        return environment
                .home()
                .resolve(environment.variables().getOrDefault(variable, belowHome))
                .resolve("opencode");
    }
}
