package dev.postern.agents.spi;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.nio.file.Path;
import java.util.List;

/**
 * What the repository and the recipe tell a model.
 *
 * @param instructions the repository's instruction files and rules, as one Markdown text
 * @param outsideLinks the instruction files that were left out, because they lead out of the clone or into {@code .git}
 */
public record Guidance(String instructions, List<Skill> skills, List<Path> outsideLinks) {
    public static final Guidance NONE = new Guidance("", List.of(), List.of());

    /**
     * Instructions that the model loads when it needs them.
     *
     * @param name unique in the run, and safe as a file name
     * @param body the text of the file, without its front matter
     */
    public record Skill(String name, String description, Path file, String body) {
        public Path folder() {
            return requireNonNull(file.getParent());
        }
    }

    /** For a CLI that lists the skills itself. */
    public Guidance withoutSkills() {
        return new Guidance(instructions, List.of(), outsideLinks);
    }

    /** Returns the folders of the skills that a CLI cannot read if it is confined to this directory. */
    List<Path> skillFoldersOutside(Path directory) {
        return skills.stream()
                .map(Skill::folder)
                .filter(folder -> !folder.startsWith(directory))
                .distinct()
                .toList();
    }

    /** Returns the instructions, and a list of the skills, whose files the model reads with its ordinary tools. */
    public String toMarkdown() {
        if (skills.isEmpty()) {
            return instructions;
        }
        String list = skills.stream()
                .map(skill -> "- " + skill.name() + " (" + skill.file() + "): " + skill.description() + "\n")
                .collect(joining());
        return instructions + """

                # Skills

                A skill holds instructions for one kind of task. When your task matches a description below, or names a \
                skill, read that skill's file first and follow it. Paths in a skill start at the folder of its file.

                """ + list;
    }
}
