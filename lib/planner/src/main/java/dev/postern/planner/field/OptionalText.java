package dev.postern.planner.field;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads an optional text field. Tools that write manifests often put an empty string where they mean nothing. */
public final class OptionalText {
    private OptionalText() {}

    public static Optional<String> of(@Nullable String field) {
        return Optional.ofNullable(field).filter(value -> !value.isEmpty());
    }
}
