package dev.postern.client.serialization;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds a null in a record component that is not {@code @Nullable}. The CRDs do not mark all of those as required. */
final class RequiredFields {
    /** This is a cache, because reflection reads the components and their annotations again on each call. */
    private static final ClassValue<List<Field>> FIELDS = new ClassValue<>() {
        @Override
        protected List<Field> computeValue(Class<?> type) {
            return Stream.of(type.getRecordComponents()).map(Field::of).toList();
        }
    };

    private record Field(String name, Method accessor, boolean isOptional) {
        static Field of(RecordComponent component) {
            JsonProperty renamed = component.getAccessor().getAnnotation(JsonProperty.class);
            return new Field(
                    renamed == null ? component.getName() : renamed.value(),
                    component.getAccessor(),
                    component.getAnnotatedType().isAnnotationPresent(Nullable.class));
        }
    }

    private RequiredFields() {}

    static Optional<FieldPath> firstMissing(Object value, FieldPath path) {
        Stream<Optional<FieldPath>> found = switch (value) {
            case List<?> list ->
                IntStream.range(0, list.size()).mapToObj(index -> firstMissing(list.get(index), path.item(index)));
            case Record record ->
                FIELDS.get(record.getClass()).stream().map(field -> firstMissing(record, field, path));
            default -> Stream.empty();
        };
        return found.flatMap(Optional::stream).findFirst();
    }

    private static Optional<FieldPath> firstMissing(Record record, Field field, FieldPath parent) {
        FieldPath path = parent.child(field.name());
        try {
            Object value = field.accessor().invoke(record);
            if (value != null) {
                return firstMissing(value, path);
            }
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("a record of a resource is not public", e);
        }
        return field.isOptional() ? Optional.empty() : Optional.of(path);
    }
}
