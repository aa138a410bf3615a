package dev.postern.agents.claude;

import static java.util.stream.Collectors.toCollection;

import dev.postern.agents.spi.AgentTask;
import dev.postern.agents.spi.Guidance;
import dev.postern.common.text.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Writes copies of the skills as a plugin, which is the only source of skills that {@code --restricted} leaves. A copy
 * holds a description and text, so it can declare no hooks, tools or model.
 */
final class SkillPlugin {
    /** These leave the copies as the only skills, and keep the CLI from running a command in their text. */
    private static final Map<String, Object> SETTINGS = Map.of(
            "disableAllHooks", true,
            "disableSkillShellExecution", true,
            "disableBundledSkills", true,
            "enabledPlugins", Map.of("cc-plugin-plugin-authoring@builtin", false));

    private static final String NAME = "postern";

    /** The CLI attaches the file that a word such as {@code @../key} names, wherever that file is. */
    private static final Pattern MENTION = Pattern.compile("(?<![!-~])@(\\w*+)(\\S*+)");

    private final NavigableSet<String> topLevelNames;

    private SkillPlugin(NavigableSet<String> topLevelNames) {
        this.topLevelNames = topLevelNames;
    }

    /** Returns the JSON of {@link #SETTINGS} with one more setting. */
    static String settingsWith(String name, Object value) {
        Map<String, Object> settings = new HashMap<>(SETTINGS);
        settings.put(name, value);
        return Json.write(settings);
    }

    /** Returns the flags that load the plugin, and that keep the file tools from changing it. */
    static List<String> install(AgentTask task, Path settings) throws IOException {
        SkillPlugin plugin = new SkillPlugin(namesIn(task.directory()));
        Path root = settings.resolve(NAME);
        Files.writeString(
                Files.createDirectories(root.resolve(".claude-plugin")).resolve("plugin.json"),
                Json.write(Map.of("name", NAME)));
        for (Guidance.Skill skill : task.guidance().skills()) {
            Path folder = Files.createDirectories(root.resolve("skills").resolve(skill.name()));
            Files.writeString(folder.resolve("SKILL.md"), plugin.copyOf(skill));
        }
        return List.of("--plugin-dir=" + root, ClaudeCodeTools.denyEditsIn(root));
    }

    private static NavigableSet<String> namesIn(Path directory) throws IOException {
        try (Stream<Path> entries = Files.list(directory)) {
            return entries.map(entry -> String.valueOf(entry.getFileName())).collect(toCollection(TreeSet::new));
        }
    }

    /** Without the field {@code name}, the Skill tool would accept only {@code postern:name}. */
    private String copyOf(Guidance.Skill skill) {
        String text = "The files of this skill are in " + skill.folder() + ", and not in the base directory above.\n\n"
                + skill.body().replace("${CLAUDE_SKILL_DIR}", skill.folder().toString());
        return "---\nname: " + quote(skill.name()) + "\ndescription: " + quote(skill.description()) + "\n---\n"
                + MENTION.matcher(text).replaceAll(mention -> Matcher.quoteReplacement(escape(mention)));
    }

    /** Three hyphens must not be taken for the end of the front matter, which would make the rest a part of the text. */
    private static String quote(String value) {
        return Json.write(value).replace("---", "--\\u002d");
    }

    /** A word that names no file, such as {@code @Override}, must stay as it is, because the model may copy it. */
    private String escape(MatchResult mention) {
        String start = mention.group(1);
        String next = topLevelNames.ceiling(start);
        boolean mayNameAFile = start.isEmpty()
                || mention.group(2).matches("(?s).*(\\.\\.|@).*")
                || (next != null && next.startsWith(start));
        return mayNameAFile ? mention.group().replace("@", "\\@") : mention.group();
    }
}
