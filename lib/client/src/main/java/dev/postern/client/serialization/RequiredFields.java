package dev.postern.client.serialization;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.lang.reflect.RecordComponent;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds a null in a record component that is not {@code @Nullable}. The CRDs do not mark all of those as required. */
final class RequiredFields {
    /** This is a cache, because reflection looks the components up again on each call. */
    private static final ClassValue<List<RecordComponent>> COMPONENTS = new ClassValue<>() {
        @Override
        protected List<RecordComponent> computeValue(Class<?> type) {
            return List.of(type.getRecordComponents());
        }
    };

    private RequiredFields() {}

    static Optional<FieldPath> firstMissing(Object value, FieldPath path) {
        Stream<Optional<FieldPath>> found = switch (value) {
            case List<?> list ->
                IntStream.range(0, list.size()).mapToObj(index -> firstMissing(list.get(index), path.item(index)));
            case Record record ->
                COMPONENTS.get(record.getClass()).stream().map(component -> firstMissing(record, component, path));
            default -> Stream.empty();
        };
        return found.flatMap(Optional::stream).findFirst();
    }

    private static Optional<FieldPath> firstMissing(Record record, RecordComponent component, FieldPath parent) {
        JsonProperty renamed = component.getAccessor().getAnnotation(JsonProperty.class);
        FieldPath path = parent.child(renamed == null ? component.getName() : renamed.value());
        try {
            Object value = component.getAccessor().invoke(record);
            if (value != null) {
                return firstMissing(value, path);
            }
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("a record of a resource is not public", e);
        }
        return component.getAnnotatedType().isAnnotationPresent(Nullable.class) ? Optional.empty() : Optional.of(path);
    }
}
