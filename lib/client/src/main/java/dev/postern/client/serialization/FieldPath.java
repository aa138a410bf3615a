package dev.postern.client.serialization;

import dev.postern.common.text.Text;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The path of a field in an object. It is converted to a string only to report a fault.
 *
 * @param name {@link #ITEM} for an entry of a list
 */
record FieldPath(@Nullable FieldPath parent, String name, int index) {
    static final String ITEM = "[]";

    private static final int SHOWN_NAME_CHARS = 80;
    private static final int SHOWN_CHARS = 250;

    static FieldPath root(String name) {
        return new FieldPath(null, name, -1);
    }

    FieldPath child(String field) {
        return new FieldPath(this, field, -1);
    }

    FieldPath item(int position) {
        return new FieldPath(this, ITEM, position);
    }

    /** Returns the top-level field of the spec or the status that contains this path. */
    String topField() {
        return parent == null || parent.parent == null ? name : parent.topField();
    }

    /** @param names the last segments of a path, in which {@code *} matches any name */
    boolean endsWith(List<String> names) {
        if (names.isEmpty()) {
            return true;
        }
        return (names.getLast().equals("*") || names.getLast().equals(name))
                && (parent == null ? names.size() == 1 : parent.endsWith(names.subList(0, names.size() - 1)));
    }

    @Override
    public String toString() {
        String segment = index < 0 ? "." + Text.truncate(name, SHOWN_NAME_CHARS) : "[" + index + "]";
        return parent == null ? name : Text.truncate(parent + segment, SHOWN_CHARS);
    }
}
