package dev.postern.supervisor.workspace.git;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The git that comes with the supervisor. The Station's image may have none, or an older C library, so it has its own loader and libraries. */
public final class RuntimeGit {
    private RuntimeGit() {}

    /** Only the settings in the git folder apply. */
    public static ProcessBuilder command(Path workTree, Path gitFolder, String... arguments) {
        Path runtime = Path.of(requireNonNull(System.getProperty("postern.git")));
        List<String> command = new ArrayList<>(List.of(
                runtime.resolve("loader").toString(),
                "--library-path",
                runtime + ":" + runtime.resolve("gconv"),
                runtime.resolve("git").toString()));
        command.addAll(List.of(arguments));
        ProcessBuilder builder = new ProcessBuilder(command).directory(workTree.toFile());
        builder.environment().clear();
        builder.environment()
                .putAll(Map.of(
                        "GIT_DIR", gitFolder.toString(),
                        "GIT_WORK_TREE", workTree.toString(),
                        "GIT_CONFIG_NOSYSTEM", "1",
                        "GIT_ATTR_NOSYSTEM", "1",
                        "GIT_OPTIONAL_LOCKS", "0",
                        "GCONV_PATH", runtime.resolve("gconv").toString(),
                        // A second git process in a submodule would obey that submodule's settings. With these paths,
                        // git cannot start one.
                        "GIT_EXEC_PATH", "/dev/null",
                        "PATH", "/dev/null"));
        return builder;
    }
}
