package dev.postern.cli.files;

import dev.postern.planner.problem.Problem;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.List;
import java.util.Optional;

/** One of Postern's objects, and the document that it came from. */
public final class Manifest<R extends HasMetadata> {
    private final R object;
    private final ResourceKind kind;
    private final Document document;
    private final List<String> invalidFields;

    /** @param invalidFields the fields that the object lacks because they are invalid in the document */
    Manifest(R object, ResourceKind kind, Document document, List<String> invalidFields) {
        this.invalidFields = invalidFields;
        this.object = object;
        this.kind = kind;
        this.document = document;
    }

    public R object() {
        return object;
    }

    /** Returns empty if the object is of another type. */
    <T extends HasMetadata> Optional<Manifest<T>> as(Class<T> type) {
        return type.isInstance(object)
                ? Optional.of(new Manifest<>(type.cast(object), kind, document, invalidFields))
                : Optional.empty();
    }

    /** Whether the problem may only follow from a field that was left out. */
    boolean mayBeConsequence(LintProblem problem) {
        return invalidFields.stream()
                .anyMatch(field ->
                        field.startsWith(problem.field()) || problem.field().startsWith(field));
    }

    LintProblem problem(String field, String cause) {
        return document.problem(field, cause);
    }

    /** @param reference the field to point at if the problem is in an object that this one refers to */
    LintProblem problem(Problem problem, String reference) {
        String topField = problem.field().split("[.\\[]", 2)[0];
        boolean isOwnField = Schemas.of(kind).at("/properties/spec/properties").has(topField);
        return problem("spec." + (isOwnField ? problem.field() : reference), problem.message());
    }
}
