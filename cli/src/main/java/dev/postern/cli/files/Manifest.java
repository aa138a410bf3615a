package dev.postern.cli.files;

import dev.postern.planner.problem.Refusal;
import io.fabric8.kubernetes.api.model.HasMetadata;

/** An object of ours that has passed its schema, and where it came from. */
public final class Manifest<R extends HasMetadata> {
    private final R object;
    private final Document document;

    Manifest(R object, Document document) {
        this.object = object;
        this.document = document;
    }

    public R object() {
        return object;
    }

    Problem problem(String field, String cause) {
        return document.problem(field, cause);
    }

    /** A refusal may be for a field of what this object refers to, and then the reference is where to look. */
    Problem problem(Refusal refusal, String reference) {
        String top = refusal.field().split("[.\\[]")[0];
        return Schemas.of(document.kind()).at("/properties/spec/properties").has(top)
                ? problem("spec." + refusal.field(), refusal.explanation())
                : problem("spec." + reference, refusal.explanation());
    }
}
