package dev.postern.kit;

import java.nio.file.Path;

/** Gives the supervisor's code in a test the git that the agent image stages for it. */
public final class StagedGit {
    public static final String PROPERTY = "postern.git";

    private StagedGit() {}

    /** Call it in a module's folder. Returns git's folder, and sets the property in this process. */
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
