package dev.postern.planner.problem;

import java.util.List;
import java.util.stream.IntStream;

/**
 * An entry of a list in a spec, so that a problem can point at its line.
 *
 * @param field its path, such as {@code resources.repos[1]}
 */
public record ListEntry<T>(String field, T value) {

    public static <T> List<ListEntry<T>> of(String listField, List<T> values) {
        return IntStream.range(0, values.size())
                .mapToObj(index -> new ListEntry<>(listField + "[" + index + "]", values.get(index)))
                .toList();
    }
}
