package dev.postern.supervisor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.kit.Command;
import dev.postern.protocol.command.EnvironmentPlan;
import dev.postern.protocol.command.ShellStep;
import dev.postern.protocol.plan.AgentPlan;
import dev.postern.protocol.plan.Author;
import dev.postern.protocol.plan.Branches;
import dev.postern.protocol.plan.CliPlan;
import dev.postern.protocol.plan.OutputPlan;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AgentInstructionsTest {
    @TempDir
    private Path root;

    private String instructionsAfter(String script, String earlierSummary) throws IOException {
        Path clone = Files.createDirectory(root.resolve("clone"));
        Command.sh(clone, script);
        AgentPlan.Delivery delivery = new AgentPlan.Delivery(
                new Branches("agent/run", "main"),
                Author.DEFAULT,
                false,
                "",
                List.of(new ShellStep("test", List.of("npm test"), 1)),
                3,
                0);
        AgentPlan plan = new AgentPlan(
                CliPlan.ofCommand("exec", List.of()),
                "",
                EnvironmentPlan.EMPTY,
                new ShellStep(ShellStep.SETUP, List.of("npm ci"), 1),
                List.of(),
                1,
                OutputPlan.DEFAULT,
                null,
                delivery,
                null);
        return new AgentInstructions(
                        plan, clone, true, new AgentInstructions.BranchState(earlierSummary, "it lacks a lock file"))
                .compose();
    }

    @Test
    void theModelLearnsTheSetupTheChecksAndTheSummaryThatItReplaces() throws IOException {
        assertThat(instructionsAfter("true", "Fixed #\u20601."))
                .contains("    npm ci\n", "    npm test\n", "    Fixed #1.\n", "Title: …", "    it lacks a lock file\n")
                .doesNotContain("template");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                ".github/pull_request_template.md",
                ".gitea/PULL_REQUEST_TEMPLATE.md",
                "docs/Pull_Request_Template.txt",
                "./pull_request_template.md"
            })
    void theTemplateIsFoundWhereverAForgeLooks(String file) throws IOException {
        assertThat(instructionsAfter(
                        "mkdir -p $(dirname %1$s); printf '\\357\\273\\277## Why\\r\\n## How\\r\\n' > %1$s"
                                .formatted(file),
                        ""))
                .contains("template for it:\n\n    ## Why\n    ## How\n");
    }

    @Test
    void aTemplateThatLinksOutOfTheRepositoryOrIntoGitIsNotRead() throws IOException {
        assertThat(instructionsAfter(
                        "mkdir .git ../outside; echo private | tee ../outside/pull_request_template.md > .git/config; ln -s ../outside .github; ln -s .git/config pull_request_template.md",
                        ""))
                .doesNotContain("private");
    }
}
