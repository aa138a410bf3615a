package dev.postern.cli.files;

import static java.util.stream.Collectors.joining;

import java.util.stream.Stream;

/**
 * One thing that is wrong in a file.
 *
 * @param line from 1, or 0 for the file as a whole
 * @param object its kind and name; empty if the file could not be read that far
 */
public record LintProblem(String file, int line, String object, String field, String cause) {
    public String describe() {
        return Stream.of(line == 0 ? file : file + ":" + line, object, field, cause)
                .filter(part -> !part.isEmpty())
                .collect(joining(": "));
    }
}
