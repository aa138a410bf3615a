package dev.postern.supervisor.verifier;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.postern.protocol.message.Checkout;
import dev.postern.supervisor.confinement.ProcessStarter;
import dev.postern.supervisor.workspace.git.RuntimeGit;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.eclipse.jgit.lib.Constants;

/** Checks a commit out into the verifier's clone, which has no files and no index yet. Its objects are the courier's. */
record FreshCheckout(Path directory, Checkout start, ProcessStarter starter) {
    private static final Pattern SUBMODULE = Pattern.compile("160000 (\\p{XDigit}+) 0\t(.+)", Pattern.DOTALL);

    /** The start commit of a run that continues a branch has an earlier agent's code, and the base does not. */
    void ofBase() throws IOException {
        of(start.baseTip());
    }

    void of(String commit) throws IOException {
        git(directory, "checkout", "--quiet", "--force", "-B", start.branch(), commit, "--");
        if (Files.isDirectory(directory.resolve(".git/modules"))) {
            updateSubmodules(directory);
        }
    }

    /** A merge of the base can move a submodule. Init cloned each with its history, so the other commit is usually there. */
    private void updateSubmodules(Path parent) throws IOException {
        for (String line : git(parent, "ls-files", "--stage", "-z").split("\0", -1)) {
            Matcher submodule = SUBMODULE.matcher(line);
            if (submodule.matches()
                    && Files.exists(parent.resolve(submodule.group(2)).resolve(Constants.DOT_GIT))) {
                Path folder = parent.resolve(submodule.group(2));
                git(folder, "checkout", "--quiet", "--detach", submodule.group(1), "--");
                updateSubmodules(folder);
            }
        }
    }

    private String git(Path workTree, String... arguments) throws IOException {
        Process git = starter.start(RuntimeGit.command(workTree, workTree.resolve(Constants.DOT_GIT), arguments)
                .redirectErrorStream(true)::start);
        String output = new String(git.getInputStream().readAllBytes(), UTF_8);
        if (git.onExit().join().exitValue() != 0) {
            throw new IOException("git " + arguments[0] + " failed in " + workTree + ": " + output.strip());
        }
        return output;
    }
}
