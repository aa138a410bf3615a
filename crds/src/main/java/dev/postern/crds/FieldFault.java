package dev.postern.crds;

/**
 * A value that the API server accepted and that Postern cannot use.
 *
 * @param field its path from the top of the object, such as {@code spec.resources.repos[0].depth}
 */
public record FieldFault(Reason reason, String field, String cause) {
    public boolean isInSpec() {
        return field.startsWith("spec");
    }

    public String describe() {
        return field + ": " + cause;
    }
}
