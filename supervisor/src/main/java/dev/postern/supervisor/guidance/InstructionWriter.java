package dev.postern.supervisor.guidance;

import static java.util.stream.Collectors.joining;

import dev.postern.common.text.Text;
import dev.postern.supervisor.guidance.ConfinedFolder.TextFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Joins the instruction files and their imports into one text. A file that does not fit is listed by its path. */
final class InstructionWriter {
    private static final int MAX_GENERAL_CHARS = 256 << 10;
    private static final int MAX_SCOPED_CHARS = 64 << 10;
    private static final int MAX_LISTED_FILES = 200;
    private static final int MAX_IMPORT_DEPTH = 5;
    private static final int MAX_IMPORTS = 1_000;

    /** The scope of a file that applies to all of the repository. */
    private static final String EVERYWHERE = "";

    private final ConfinedFolder clone;
    private final StringBuilder general = new StringBuilder();
    private final StringBuilder scoped = new StringBuilder();
    private final List<String> listed = new ArrayList<>();
    private final Set<Inclusion> included = new HashSet<>();
    private int imports;

    private record Inclusion(Path file, String scope) {}

    private InstructionWriter(ConfinedFolder clone) {
        this.clone = clone;
    }

    static String write(ConfinedFolder clone, List<InstructionFile> files) {
        InstructionWriter writer = new InstructionWriter(clone);
        files.forEach(writer::add);
        return writer.general.toString() + writer.scoped + writer.list();
    }

    private void add(InstructionFile file) {
        clone.read(file.path()).ifPresent(text -> {
            MarkdownFile markdown =
                    file.isRule() ? MarkdownFile.parse(text.content()) : new MarkdownFile(Map.of(), text.content());
            include(
                    file.path(),
                    new TextFile(text.file(), markdown.body(), text.isTruncated()),
                    scopeOf(file.folder(), markdown.field("paths")),
                    0);
        });
    }

    private String scopeOf(Path folder, String globs) {
        String below = folder.equals(clone.root()) ? "" : " in " + clone.nameOf(folder) + "/";
        String matching = globs.isEmpty() ? "" : " that match " + Text.singleLine(globs);
        return below.isEmpty() && matching.isEmpty() ? EVERYWHERE : " (only for files" + below + matching + ")";
    }

    private void include(Path path, TextFile text, String scope, int depth) {
        if (text.content().isBlank()
                || included.contains(new Inclusion(text.file(), EVERYWHERE))
                || !included.add(new Inclusion(text.file(), scope))) {
            return;
        }
        String section = "\n# The repository's " + clone.nameOf(path) + scope + "\n\n"
                + text.content().strip() + "\n"
                + (text.isTruncated() ? "\nThis is only the start of the file. Read the rest yourself.\n" : "");
        boolean isGeneral = scope.equals(EVERYWHERE);
        StringBuilder target = isGeneral ? general : scoped;
        if (target.length() + section.length() > (isGeneral ? MAX_GENERAL_CHARS : MAX_SCOPED_CHARS)) {
            listed.add("- " + Text.singleLine(path.toString()) + scope + "\n");
            return;
        }
        target.append(section);
        if (depth < MAX_IMPORT_DEPTH) {
            includeImportsOf(text, scope, depth + 1);
        }
    }

    private void includeImportsOf(TextFile text, String scope, int depth) {
        for (String path : Imports.find(text.content())) {
            if (++imports > MAX_IMPORTS) {
                return;
            }
            clone.read(text.file().resolveSibling(path))
                    .ifPresent(imported -> include(imported.file(), imported, scope, depth));
        }
    }

    private String list() {
        if (listed.isEmpty()) {
            return "";
        }
        String rest = listed.size() > MAX_LISTED_FILES
                ? "\nThere are more. Look for CLAUDE.md, AGENTS.md and GEMINI.md in each folder that you work in.\n"
                : "";
        return "\n# More instructions of the repository\n\nRead each of these files before you do work to which it applies.\n\n"
                + listed.stream().limit(MAX_LISTED_FILES).collect(joining()) + rest;
    }
}
