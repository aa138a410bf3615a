package dev.postern.planner.field;

import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.kit.Command;
import java.nio.file.Path;
import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class GitNamesTest {
    @Provide
    Arbitrary<String> names() {
        Arbitrary<String> odd = Arbitraries.of(
                ".", "/", "-", "@", "{", ".lock", "HEAD", " ", "~", "^", ":", "?", "*", "[", "\\", "\n", "\u007f", "é",
                "$(x)");
        return Arbitraries.oneOf(Arbitraries.of("a", "b/c"), odd)
                .list()
                .ofMaxSize(4)
                .map(parts -> String.join("", parts))
                .filter(name -> !name.equals("@"));
    }

    @Property(seed = "4", tries = 600)
    void agreesWithGit(@ForAll("names") String name) {
        Command git = Command.run(Path.of("/"), Map.of(), "git", "check-ref-format", "--branch", name);

        assertThat(GitNames.isValid(name)).isEqualTo(git.exitCode() == 0);
    }
}
