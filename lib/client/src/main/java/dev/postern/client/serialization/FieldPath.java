package dev.postern.client.serialization;

import dev.postern.common.text.Text;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A place in an object. It becomes text only for a fault.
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

    /** The field of the spec or the status that this place is in. */
    String topField() {
        return parent == null || parent.parent == null ? name : parent.topField();
    }

    /** @param names of the last steps, where {@code *} is any name */
    boolean endsWith(List<String> names) {
        if (names.isEmpty()) {
            return true;
        }
        return (names.getLast().equals("*") || names.getLast().equals(name))
                && (parent == null ? names.size() == 1 : parent.endsWith(names.subList(0, names.size() - 1)));
    }

    @Override
    public String toString() {
        String step = index < 0 ? "." + Text.truncate(name, SHOWN_NAME_CHARS) : "[" + index + "]";
        return parent == null ? name : Text.truncate(parent + step, SHOWN_CHARS);
    }
}
