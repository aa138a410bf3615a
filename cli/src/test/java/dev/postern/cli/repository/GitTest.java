package dev.postern.cli.repository;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class GitTest {
    @Test
    void aFailureIsReportedWithItsCauseWhichStaysOutOfTheOutput() {
        Git git = new Git(List.of("-c", "alias.fail=!echo the cause >&2; echo a line; exit 1"));
        List<String> lines = new ArrayList<>();

        assertThatThrownBy(() -> git.forEachLine(Stream.of("fail"), lines::add)).hasMessage("git failed: the cause");
        assertThat(lines).containsExactly("a line");
    }
}
