package dev.postern.supervisor.guidance;

import static java.util.Objects.requireNonNull;

import dev.postern.agents.spi.Guidance;
import dev.postern.common.text.Text;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads skills. Of a skill's front matter, only the name and the description are kept. */
final class SkillFiles {
    static final String FILE_NAME = "SKILL.md";
    static final int MAX_SKILLS = 200;

    /** The hidden folders that can hold a folder {@code skills}, in order of precedence. */
    static final List<String> CLI_FOLDERS = List.of(".claude", ".agents", ".codex", ".gemini", ".opencode");

    private static final int MAX_DESCRIPTION_CHARS = 1_024;
    private static final Pattern NAME = Pattern.compile("\\w[\\w.-]{0,63}");

    private SkillFiles() {}

    static List<Guidance.Skill> inRepository(ConfinedFolder clone, List<Path> folders) {
        return folders.stream()
                .flatMap(folder -> CLI_FOLDERS.stream().map(name -> folder.resolve(name, "skills")))
                .flatMap(skills -> clone.list(skills).stream())
                .limit(MAX_SKILLS)
                .flatMap(skill -> read(clone, skill.resolve(FILE_NAME)).stream())
                .toList();
    }

    /** Is empty for a file that is unusable, and for a skill that only a person may start. */
    static Optional<Guidance.Skill> read(ConfinedFolder source, Path file) {
        return source.read(file)
                .filter(text -> !text.isTruncated())
                .map(text -> MarkdownFile.parse(text.content()))
                .filter(markdown -> !markdown.body().isBlank()
                        && !markdown.field("disable-model-invocation").matches("(?i)true\\b.*"))
                .flatMap(markdown -> nameOf(markdown, file)
                        .map(name -> new Guidance.Skill(
                                name,
                                descriptionOf(markdown),
                                file,
                                markdown.body().strip())));
    }

    private static Optional<String> nameOf(MarkdownFile markdown, Path file) {
        Path named = file.endsWith(FILE_NAME) ? requireNonNull(file.getParent()) : file;
        return Stream.of(
                        markdown.field("name"),
                        String.valueOf(named.getFileName())
                                .replaceFirst("\\.md$", "")
                                .replace(' ', '-'))
                .filter(NAME.asMatchPredicate())
                .findFirst();
    }

    private static String descriptionOf(MarkdownFile markdown) {
        String description = markdown.field("description").isBlank()
                ? markdown.body().strip().lines().findFirst().orElse("")
                : markdown.field("description");
        return Text.truncate(
                description.replaceAll("[\\s\\p{Cc}\\p{Zl}\\p{Zp}]+", " ").strip(), MAX_DESCRIPTION_CHARS);
    }
}
