package dev.postern.supervisor.verifier;

import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.kit.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FolderSnapshotTest {
    private static final String LIST =
            "find . -mindepth 1 -printf '%P %y %m %l\\n' | sort; find . -type f -printf '%P %T@ ' -exec cksum {} \\; | sort";

    @TempDir
    private Path home;

    @Test
    void restoresExactlyWhatTheFolderHeldAndFollowsNoLink(@TempDir Path outside) throws IOException {
        Command.sh(
                home,
                "mkdir -p cache/locked bin; head -c 300000 /dev/urandom > cache/locked/jar; touch $'odd\\xff' bin/tool; chmod 755 bin/tool; chmod 555 cache/locked; ln -s bin/tool link");
        Files.writeString(outside.resolve("kept"), "");
        String before = Command.sh(home, LIST);

        try (FolderSnapshot snapshot = FolderSnapshot.take(List.of(home), Set.of(home))) {
            for (int round = 0; round < 2; round++) {
                Command.sh(
                        home,
                        "echo 'exit 0' > bin/tool; chmod -R u+w cache; rm -r cache; ln -s %s cache; mkdir -p new/deep; mkfifo new/pipe; chmod 0 new"
                                .formatted(outside));
                snapshot.restore();

                assertThat(Command.sh(home, LIST)).isEqualTo(before);
            }
        }
        assertThat(outside.resolve("kept")).exists();
    }

    @Test
    void leavesAnotherVolumeInsideTheFolderAlone() throws IOException {
        Command.sh(home, "mkdir .m2; echo mounted > .m2/settings.xml");

        try (FolderSnapshot snapshot =
                FolderSnapshot.take(List.of(home), Set.of(home, home.resolve(".m2/settings.xml")))) {
            Command.sh(home, "echo updated > .m2/settings.xml; touch .m2/new");
            snapshot.restore();
        }

        assertThat(Command.sh(home, "ls .m2; cat .m2/*")).isEqualTo("settings.xml\nupdated");
    }
}
