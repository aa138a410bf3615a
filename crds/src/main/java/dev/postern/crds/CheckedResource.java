package dev.postern.crds;

import com.fasterxml.jackson.annotation.JsonIgnore;
import io.fabric8.kubernetes.client.CustomResource;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A resource that can be read in spite of a bad field. Its spec or status then lacks that field, and must not be run. */
public abstract class CheckedResource<S, T> extends CustomResource<S, T> {
    @JsonIgnore
    private @Nullable FieldFault fault;

    /** The first invalid field. A fault in the spec takes precedence over one in the status. */
    public Optional<FieldFault> fault() {
        return Optional.ofNullable(fault);
    }

    public Optional<FieldFault> specFault() {
        return fault().filter(FieldFault::isInSpec);
    }

    public void markFaulty(FieldFault found) {
        fault = found;
    }
}
