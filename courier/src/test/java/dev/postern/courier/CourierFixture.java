package dev.postern.courier;

import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.init.ForgeFixture;
import dev.postern.protocol.event.Event;
import dev.postern.protocol.event.KeptFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

public abstract class CourierFixture extends ForgeFixture<CourierRun> {
    @Override
    protected CourierRun createRun(Path root) throws IOException {
        return new CourierRun(root, github);
    }

    /** Runs a script in a person's clone that has fetched all of the run's kept work, with its HEAD as {@code kept}. */
    protected String inKeptWork(String script) throws IOException {
        Path bundle = Files.write(
                folder.resolve("kept.bundle"), run.kept(KeptFile.BUNDLE).orElseThrow());
        return inFreshClone("git fetch -q " + bundle + " HEAD:kept 'refs/kept/*:refs/kept/*'\n" + script);
    }

    /** The files that differ between the base and a commit, with git's letter for each. */
    protected static String changes(String commit) {
        return "git diff --name-status main..." + commit + " | xargs -d '\\n' | tr '\\t' ' '";
    }

    protected void assertFailedAndUntouched(Event.Delivery event, String... reason) {
        assertThat(event.status()).isEqualTo(Event.Delivery.Outcome.FAILED);
        assertThat(event.reason()).contains(reason);
        assertThat(branches()).isEqualTo("main");
        assertThat(github.pulls().all()).isEmpty();
    }
}
