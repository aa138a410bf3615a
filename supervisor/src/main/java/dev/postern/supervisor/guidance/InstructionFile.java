package dev.postern.supervisor.guidance;

import static java.util.Comparator.comparingInt;
import static java.util.stream.Collectors.toCollection;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * A place where the repository may have instructions.
 *
 * @param folder the part of the repository to which they apply
 * @param isRule whether the file's front matter can narrow that part to some files
 */
record InstructionFile(Path path, Path folder, boolean isRule) {
    static final List<String> NAMES = List.of(
            "CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md", "AGENTS.md", "AGENTS.override.md", "GEMINI.md");

    /** opencode reads this file too, so it matters where it leads. Its name is too common to take for instructions. */
    static final String OPENCODE_NAME = "CONTEXT.md";

    private static final int MAX_FILES = 1_000;
    private static final int MAX_RULE_ENTRIES = 1_000;

    static List<InstructionFile> find(ConfinedFolder clone, List<Path> folders) {
        Stream<InstructionFile> named = folders.stream()
                .flatMap(folder -> NAMES.stream().map(name -> new InstructionFile(folder.resolve(name), folder, false)))
                .filter(file -> Files.exists(file.path()))
                .limit(MAX_FILES);
        return Stream.concat(named, rules(clone, folders))
                .sorted(comparingInt(file -> file.folder().getNameCount()))
                .toList();
    }

    static List<Path> outsideLinks(ConfinedFolder clone, List<Path> folders) {
        return folders.stream()
                .flatMap(folder ->
                        Stream.concat(NAMES.stream(), Stream.of(OPENCODE_NAME)).map(folder::resolve))
                .filter(clone::leadsOutside)
                .toList();
    }

    /** Walks breadth first, so that the limit also ends a cycle of links. */
    private static Stream<InstructionFile> rules(ConfinedFolder clone, List<Path> folders) {
        List<InstructionFile> entries = folders.stream()
                .flatMap(folder -> entriesOf(clone, folder.resolve(".claude/rules"), folder))
                .limit(MAX_RULE_ENTRIES)
                .collect(toCollection(ArrayList::new));
        for (int next = 0; next < entries.size() && entries.size() < MAX_RULE_ENTRIES; next++) {
            InstructionFile entry = entries.get(next);
            entriesOf(clone, entry.path(), entry.folder())
                    .limit(MAX_RULE_ENTRIES - entries.size())
                    .forEach(entries::add);
        }
        return entries.stream().filter(entry -> entry.path().toString().endsWith(".md"));
    }

    private static Stream<InstructionFile> entriesOf(ConfinedFolder clone, Path rules, Path folder) {
        return clone.list(rules).stream().map(entry -> new InstructionFile(entry, folder, true));
    }
}
