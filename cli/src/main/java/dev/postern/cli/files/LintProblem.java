package dev.postern.cli.files;

import static java.util.stream.Collectors.joining;

import java.util.stream.Stream;

/**
 * A problem in a file. The components are the fields of {@code lint -o json}.
 *
 * @param line counted from 1, or 0 for the file as a whole
 * @param object the kind and name of the object; empty if the problem is not in one object
 */
public record LintProblem(String file, int line, String object, String field, String cause) {
    static LintProblem inFile(String file, String cause) {
        return atLine(file, 0, cause);
    }

    static LintProblem atLine(String file, int line, String cause) {
        return new LintProblem(file, line, "", "", cause);
    }

    public String describe() {
        return Stream.of(line == 0 ? file : file + ":" + line, object, field, cause)
                .filter(part -> !part.isEmpty())
                .collect(joining(": "));
    }
}
