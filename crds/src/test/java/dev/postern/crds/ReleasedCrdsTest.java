package dev.postern.crds;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.crds.CrdCompatibility.Change;
import dev.postern.crds.CrdCompatibility.Kind;
import dev.postern.kit.ReleasedFixtures;
import dev.postern.kit.Yaml;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Compares the generated CRDs, which {@link CrdGoldenTest} keeps current, with those of the last release. */
class ReleasedCrdsTest {
    /** No program can tell whether a CEL rule or a pattern accepts every released object, so a reviewer says why it does. */
    private static final List<Reviewed> REVIEWED = List.of(new Reviewed(
            new Change(
                    Kind.RULE_CHANGED,
                    "Agent.spec",
                    "self.stationRef == oldSelf.stationRef"
                            + unchanged("parameters", "taskId", "branch", "targetRepo", "model", "redeliver")
                            + " && (has(self.continueBranch) && self.continueBranch) == (has(oldSelf.continueBranch) && oldSelf.continueBranch)"
                            + unchanged("continues", "message", "files", "repo")
                            + " && (has(self.hold) && self.hold) == (has(oldSelf.hold) && oldSelf.hold)"),
            "The rule only adds continues, message, files, repo and hold, which no released Agent has."));

    private record Reviewed(Change change, String reason) {}

    private static String unchanged(String... optionalFields) {
        return Stream.of(optionalFields)
                .map(
                        " && (has(self.%1$s) ? has(oldSelf.%1$s) && self.%1$s == oldSelf.%1$s : !has(oldSelf.%1$s))"
                                ::formatted)
                .collect(joining());
    }

    @Test
    void noChangeRejectsAReleasedObjectOrDropsOneOfItsFields() throws IOException {
        List<Change> changes = new ArrayList<>();
        for (String file : List.of("agentdefinitions.yaml", "stations.yaml", "agents.yaml", "agentspawners.yaml")) {
            changes.addAll(CrdCompatibility.breakingChanges(
                    ReleasedFixtures.crd(file), Yaml.parse(Files.readString(Path.of(file)))));
        }

        assertThat(changes)
                .as(
                        "Undo each unexpected change. Add a rule or a pattern that accepts every released object to REVIEWED.")
                .containsExactlyInAnyOrderElementsOf(
                        REVIEWED.stream().map(Reviewed::change).toList());
        assertThat(REVIEWED).allSatisfy(reviewed -> {
            assertThat(reviewed.change().kind()).isIn(Kind.RULE_CHANGED, Kind.PATTERN_CHANGED);
            assertThat(reviewed.reason()).isNotBlank();
        });
    }
}
