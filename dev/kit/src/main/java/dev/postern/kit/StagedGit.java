package dev.postern.kit;

import java.nio.file.Path;

/** Stages git for the supervisor's tests in the same way as the agent image does. */
public final class StagedGit {
    public static final String PROPERTY = "postern.git";

    private StagedGit() {}

    /**
     * Stages git once per process, sets {@link #PROPERTY} to its folder, and returns that folder. The working directory
     * must be a module's folder.
     */
    public static synchronized String stage() {
        if (System.getProperty(PROPERTY) == null) {
            Path folder = Path.of("target/git-" + ProcessHandle.current().pid()).toAbsolutePath();
            Command.sh(Path.of("."), ProjectFiles.path("supervisor/src/main/sh/stage-git") + " " + folder);
            Runtime.getRuntime().addShutdownHook(new Thread(() -> Command.sh(Path.of("."), "rm -r " + folder)));
            System.setProperty(PROPERTY, folder.toString());
        }
        return System.getProperty(PROPERTY);
    }
}
