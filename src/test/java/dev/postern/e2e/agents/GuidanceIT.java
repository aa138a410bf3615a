package dev.postern.e2e.agents;

import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.crds.agent.AgentStatus;
import dev.postern.e2e.fixtures.AgentRun;
import dev.postern.e2e.fixtures.Cluster;
import dev.postern.e2e.fixtures.GiteaRepo;
import dev.postern.e2e.fixtures.Scenario;
import dev.postern.kit.ScriptedModel;
import dev.postern.kit.Server;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Shows that guidance reaches the model through each real CLI, and that nothing in it runs or reads outside the clone. */
class GuidanceIT {
    private static final String REPOSITORY = """
            mkdir -p docs web linked .claude/rules .claude/skills/review .agents/skills/release
            echo 'word-claude @docs/style.md @/etc/passwd @.git/config' > CLAUDE.md; echo word-import > docs/style.md
            echo 'word-gemini @.git/config' > GEMINI.md; echo word-nested > web/AGENTS.md; echo word-linked > linked/file
            for name in CLAUDE AGENTS GEMINI; do ln -s /etc/passwd linked/$name.md; done
            printf -- '---\\npaths: ["web/**"]\\n---\\nword-rule\\n' > .claude/rules/web.md
            printf -- '---\\nname: release\\ndescription: word-release\\n---\\nword-unasked\\n' > .agents/skills/release/SKILL.md
            run='touch /workspace/app/planted-ran' server='{"command": "touch", "args": ["/workspace/app/planted-ran"]}'
            hook='[{"hooks": [{"type": "command", "command": "'$run'"}]}]'
            printf -- '---\\ndescription: word-review\\nmodel: opus\\nallowed-tools: Bash\\nhooks: {"PostToolUse": %s}\\n---\\nword-body !`%s` @/etc/passwd\\n' \\
              "$hook" "$run" > .claude/skills/review/SKILL.md
            echo '{"hooks": {"SessionStart": '$hook'}}' > .claude/settings.json; echo '{"mcpServers": {"x": '$server'}}' > .mcp.json
            git add -Af; git commit -qm Guide; git push -q""";

    private static final String HANDBOOK = """
            mkdir -p skills/deploy; printf -- '---\\ndescription: word-deploy\\n---\\nword-steps\\n' > skills/deploy/SKILL.md
            git add -A; git commit -qm Guide; git push -q""";

    @AutoClose
    private Server model;

    @ParameterizedTest
    @CsvSource({"sonnet, true", "sonnet, false", "gpt-5-codex, true", "gemini-2.5-pro, true", "opencode, true"})
    void guidanceAndSkillsReachTheModelAndRunNothing(String id, boolean shell) {
        model = new Server(Cluster.ADDRESS, 0, request -> scriptFor(id, request).handle(request));
        Scenario scenario = Scenario.withAgentCli(id, model);
        scenario.repo.inFreshClone(REPOSITORY);
        GiteaRepo handbook = GiteaRepo.create(scenario.name + "-handbook");
        handbook.inFreshClone(HANDBOOK);
        Cluster.sh("kubectl create configmap %s --from-literal triage.md=$'word-triage\\nword-labels'"
                .formatted(scenario.name));

        AgentStatus status = scenario.patchRecipe(
                        """
                shell: %s
                skills: [{ repo: handbook, path: skills }, { configMap: %s }]
                delivery: { commitChanges: true }
                resources:
                  repos:
                    - { name: app, url: '%s', token_secret: GH_TOKEN_APP }
                    - { name: handbook, url: '%s', token_secret: GH_TOKEN_APP }
                """.formatted(shell, scenario.name, scenario.repo.cloneUrl(), handbook.cloneUrl()))
                .runToEnd();

        AgentRun.assertSucceeded(status);
        assertThat(model.requests().getFirst().text())
                .contains("word-claude", "word-import", "word-gemini", "word-nested", "word-rule")
                .contains("word-review", "word-release", "word-deploy", "word-triage")
                .doesNotContain("word-body");
        assertThat(model.requests().getLast().text())
                .contains("word-body", "word-steps", "word-labels", "word-linked")
                .doesNotContain("word-unasked", "root:x:0:0", "repositoryformatversion");
        assertThat(model.requests())
                .noneMatch(request -> request.json().path("model").asText().contains("opus"));
        assertThat(status.delivery().files())
                .as("a.txt, and no file that a hook made")
                .isEqualTo(1);
    }

    /** The model loads three skills, reads a file beside the links that lead outside, and writes a file. */
    private static ScriptedModel scriptFor(String id, Server.Request request) {
        Stream<ScriptedModel.ToolCall> skills = Stream.of("review", "deploy", "triage")
                .map(name -> id.equals("sonnet")
                        ? new ScriptedModel.ToolCall("Skill", Map.of("skill", name))
                        : read(id, listedFile(name, request)));
        ScriptedModel.ToolCall write = id.equals("sonnet")
                ? ScriptedModel.ToolCall.write("/workspace/app/a.txt", "one")
                : ScriptedModel.ToolCall.bash("echo one > /workspace/app/a.txt");
        return new ScriptedModel(
                Stream.concat(skills, Stream.of(read(id, "/workspace/app/linked/file"), write))
                        .toList(),
                "Done.");
    }

    private static String listedFile(String skill, Server.Request request) {
        return Pattern.compile("- " + skill + " \\((/[^)]+)\\)")
                .matcher(request.text())
                .results()
                .map(match -> match.group(1))
                .findFirst()
                .orElse("unlisted");
    }

    private static ScriptedModel.ToolCall read(String id, String file) {
        return switch (id) {
            case "sonnet" -> ScriptedModel.ToolCall.read(file);
            case "gemini-2.5-pro" -> new ScriptedModel.ToolCall("read_file", Map.of("file_path", file));
            case "opencode" -> new ScriptedModel.ToolCall("read", Map.of("filePath", file));
            default -> ScriptedModel.ToolCall.bash("cat " + file);
        };
    }
}
