package dev.postern.client.serialization;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.exc.UnrecognizedPropertyException;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.postern.common.text.Json;
import dev.postern.common.text.Text;
import dev.postern.crds.CheckedResource;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import java.io.IOException;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Reads one of Postern's kinds. A top-level field of the spec or the status that contains an invalid value is left out.
 * The other fields are kept, so that the object's references and history limits still apply.
 */
final class ResourceDeserializer<S, T, R extends CheckedResource<S, T>> extends JsonDeserializer<R> {
    private final Supplier<R> constructor;
    private final Class<S> specType;
    private final Class<T> statusType;
    private final ObjectNode placeholders;

    ResourceDeserializer(Supplier<R> constructor, Class<S> specType, Class<T> statusType, Map<String, ?> placeholders) {
        this.constructor = constructor;
        this.specType = specType;
        this.statusType = statusType;
        this.placeholders = Json.MAPPER.valueToTree(placeholders);
    }

    @Override
    @SuppressWarnings("unchecked")
    public Class<R> handledType() {
        return (Class<R>) constructor.get().getClass();
    }

    void addTo(SimpleModule module) {
        module.addDeserializer(handledType(), this);
    }

    @Override
    public R deserialize(JsonParser parser, DeserializationContext context) throws IOException {
        R resource = constructor.get();
        BoundedReader spec = BoundedReader.ofSpec();
        BoundedReader status = BoundedReader.ofStatus();
        while (parser.nextToken() == JsonToken.FIELD_NAME) {
            String name = parser.currentName();
            if (parser.nextToken() != JsonToken.START_OBJECT) {
                parser.skipChildren();
                continue;
            }
            switch (name) {
                case "metadata" -> resource.setMetadata(context.readValue(parser, ObjectMeta.class));
                case "spec" -> spec.read(parser, context);
                case "status" -> status.read(parser, context);
                default -> parser.skipChildren();
            }
        }
        ObjectMapper mapper = (ObjectMapper) context.getParser().getCodec();
        resource.setSpec(bind(spec, specType, mapper.reader(), placeholders));
        if (status.wasRead()) {
            // A newer operator may have added fields to the status. An unknown field of the spec must not be ignored.
            ObjectReader lenient = mapper.reader().without(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);
            resource.setStatus(bind(status, statusType, lenient, mapper.createObjectNode()));
        }
        spec.fault().or(status::fault).ifPresent(resource::markFaulty);
        return resource;
    }

    /** Each failed attempt removes one field. The loop ends, because the placeholders alone are always valid. */
    private static <V> V bind(BoundedReader section, Class<V> type, ObjectReader reader, ObjectNode placeholders)
            throws IOException {
        for (int attemptsLeft = section.fields().size() + 2; attemptsLeft >= 0; attemptsLeft--) {
            if (section.fault().isPresent()) {
                placeholders.forEachEntry(section.fields()::putIfAbsent);
            }
            try {
                V value = reader.readValue(section.fields(), type);
                Optional<FieldPath> missing = RequiredFields.firstMissing(value, section.root());
                if (missing.isEmpty()) {
                    return value;
                }
                section.drop(missing.get(), "is required");
            } catch (JsonMappingException e) {
                FieldPath path = section.root();
                JsonNode value = section.fields();
                for (JsonMappingException.Reference step : e.getPath()) {
                    String name = step.getFieldName();
                    path = name == null ? path.item(step.getIndex()) : path.child(name);
                    value = name == null ? value.path(step.getIndex()) : value.path(name);
                }
                section.drop(path, cause(e, value));
            }
        }
        throw new IllegalStateException(type.getSimpleName() + " has a required field without a placeholder");
    }

    /** The message never quotes a string, which could be a broker's credential. */
    private static String cause(JsonMappingException failure, JsonNode value) {
        if (failure instanceof UnrecognizedPropertyException) {
            return "this version of Postern has no such field";
        }
        return value.isNumber()
                ? "the number " + Text.truncate(value.asText(), 40) + " does not fit this field"
                : "this " + value.getNodeType().name().toLowerCase(Locale.ROOT) + " does not fit this field";
    }
}
