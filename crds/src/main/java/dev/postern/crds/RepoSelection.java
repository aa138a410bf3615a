package dev.postern.crds;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import java.util.List;
import org.jspecify.annotations.Nullable;

@JsonInclude(JsonInclude.Include.NON_EMPTY)
@ValidationRule(value = "has(self.names) || has(self.owner)", message = "set names, owner or both")
public record RepoSelection(
        @Size(max = MAX_REPOS)
        @JsonPropertyDescription(
                "Repositories, as owner/name. They are served in this order, and before those of owner.")
        List<String> names,

        @JsonPropertyDescription(
                "An organization or a user. This selects all of its repositories that the credential can see, except for archived ones and mirrors.")
        @Nullable
        String owner,

        @Size(max = 20)
        @JsonPropertyDescription("A repository of the owner is selected only if it has all of these topics.")
        List<String> topics,

        @Size(max = 1000) @JsonPropertyDescription("Globs of the repositories to leave out, such as acme/legacy-*.")
        List<String> exclude) {

    public static final int MAX_REPOS = 5000;

    public RepoSelection {
        names = requireNonNullElse(names, List.of());
        topics = requireNonNullElse(topics, List.of());
        exclude = requireNonNullElse(exclude, List.of());
    }
}
