package dev.postern.archive.console.view;

import dev.postern.protocol.archive.RunPage;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The list of runs.
 *
 * @param address has the filters
 * @param namespace null for someone who reads several
 */
public record RunListView(
        Address address, RunPage page, @Nullable String namespace) {
    /** The filters that are set by a link, and have no field in the form. */
    public static final List<String> LINKED_FILTERS = List.of("repo", "recipe", "campaign");

    public boolean isFiltered() {
        return !address.query().isEmpty();
    }

    public String filteredBy(String name, @Nullable String value) {
        return address.with("after", null).with(name, value).href();
    }
}
