package dev.postern.protocol.archive;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * All that the archive has of one run, apart from the content of its parts.
 *
 * @param missing what the record lacks, and why
 * @param work null if none is kept
 */
public record RunRecord(
        RunSummary summary,
        List<String> missing,
        JsonNode agent,
        @Nullable RunLaunch launch,
        List<Part> parts,
        @Nullable StoredWork work) {
    /** @param name a container's, {@link #WORK} or {@link #DIFF} */
    public record Part(String name, long bytes, boolean complete) {
        public static final String WORK = "work";

        /** Each of its lines is a {@link DiffItem}. */
        public static final String DIFF = "diff";

        @JsonIgnore
        public boolean isLog() {
            return !name.equals(WORK) && !name.equals(DIFF);
        }
    }

    public Optional<Part> part(String name) {
        return parts.stream().filter(part -> part.name().equals(name)).findFirst();
    }
}
