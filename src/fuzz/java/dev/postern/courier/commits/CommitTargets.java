package dev.postern.courier.commits;

import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.courier.description.AgentSummary;
import dev.postern.fuzz.Fuzz;
import dev.postern.git.WorkLimits;
import dev.postern.protocol.message.AgentResult;
import dev.postern.protocol.plan.Author;
import java.util.Optional;

public final class CommitTargets {
    private CommitTargets() {}

    @Fuzz(value = "Fix #1\n\nText\n\nCo-authored-by: A\n more\nRefs: b\n", maxBytes = WorkLimits.IN_MEMORY_BYTES)
    public static void commitTrailers(String input) {
        assertThat(CommitTrailers.signedOff(CommitTrailers.withoutPeople(input), new Author("A", "a@example.com")))
                .endsWith("\nSigned-off-by: A <a@example.com>\n");
    }

    @Fuzz(
            value = {"**Title:** Fix it**\n\nText", "# - > Heading\n**Summary**\n---\nText"},
            maxBytes = AgentResult.MAX_SUMMARY_CHARS)
    public static void agentSummary(String input) {
        assertThat(AgentSummary.parse(input).titleOr(Optional.empty()))
                .hasSizeBetween(1, 100)
                .doesNotContain("\n");
    }
}
