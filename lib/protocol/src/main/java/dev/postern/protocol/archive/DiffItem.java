package dev.postern.protocol.archive;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One line of JSON in a run's diff. Each change is followed by its files, so a reader needs only the lines that it shows. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind")
@JsonSubTypes({
    @JsonSubTypes.Type(value = DiffItem.Change.class, name = "change"),
    @JsonSubTypes.Type(value = DiffItem.File.class, name = "file")
})
public sealed interface DiffItem {
    long MAX_BYTES = 32 << 20;

    /**
     * @param kept whether it is kept work, and was not pushed
     * @param incompleteFiles how many of the files have an omission
     * @param subjects of the first commits
     */
    record Change(boolean kept, String commit, int files, int incompleteFiles, int commits, List<String> subjects)
            implements DiffItem {}

    /**
     * @param note such as "new file"; empty for a plain edit
     * @param patch the hunks of a unified diff
     * @param omission why the patch lacks some or all of the change, such as "it is binary"
     */
    record File(
            String path,
            String note,
            int additions,
            int deletions,
            String patch,
            @Nullable String omission) implements DiffItem {}
}
