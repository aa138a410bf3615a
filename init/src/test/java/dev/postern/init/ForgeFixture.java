package dev.postern.init;

import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.kit.Command;
import dev.postern.kit.GitHubStandIn;
import dev.postern.protocol.event.Event;
import dev.postern.protocol.event.KeptWork;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A stand-in with the repository acme/app, and one run against it. */
abstract class ForgeFixture {
    static final String COMMIT = "echo one > a.txt; git add -A; git commit -qm 'Add a'";

    static final String HELPERS = """
            put() { mkdir -p "$(dirname "$1")"; echo "$2" > "$1"; }
            commit() { git add -A 2>/dev/null; git commit -qm Work; }
            """;

    @TempDir
    Path folder;

    @AutoClose
    GitHubStandIn github;

    Path origin;
    RunFolders run;

    @BeforeEach
    void startForge() throws IOException {
        github = new GitHubStandIn(Files.createDirectory(folder.resolve("forge")), "127.0.0.1");
        origin = github.create("acme/app");
        run = newRun();
    }

    RunFolders newRun() throws IOException {
        return new RunFolders(Files.createTempDirectory(folder, "pod"), github);
    }

    /** Runs a script in a person's fresh clone. */
    String person(String script) throws IOException {
        return Command.sh(
                Files.createTempDirectory(folder, "person"), HELPERS + "git clone -q " + origin + " .\n" + script);
    }

    /** Runs a script in a person's clone that has fetched all of the run's kept work, with its HEAD as {@code kept}. */
    String inKeptWork(String script) throws IOException {
        Path bundle = Files.write(
                folder.resolve("kept.bundle"), run.kept(KeptWork.BUNDLE).orElseThrow());
        return person("git fetch -q " + bundle + " HEAD:kept 'refs/kept/*:refs/kept/*'\n" + script);
    }

    /** The files that differ between the base and a commit, with git's letter for each. */
    static String changes(String commit) {
        return "git diff --name-status main..." + commit + " | xargs -d '\\n' | tr '\\t' ' '";
    }

    String onOrigin(String script) {
        return Command.sh(origin, script);
    }

    String branches() {
        return onOrigin("git for-each-ref --format='%(refname:short)' refs/heads | xargs");
    }

    void assertFailedAndUntouched(Event.Delivery event, String... reason) {
        assertThat(event.status()).isEqualTo(Event.Delivery.Outcome.FAILED);
        assertThat(event.reason()).contains(reason);
        assertThat(branches()).isEqualTo("main");
        assertThat(github.pulls().all()).isEmpty();
    }
}
