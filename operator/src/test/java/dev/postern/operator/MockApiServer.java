package dev.postern.operator;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.postern.common.text.Json;
import dev.postern.crds.Api;
import dev.postern.kit.ProjectFiles;
import dev.postern.kit.Yaml;
import dev.postern.planner.metadata.Timestamps;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.client.dsl.base.CustomResourceDefinitionContext;
import io.fabric8.kubernetes.client.server.mock.KubernetesCrudDispatcher;
import io.fabric8.mockwebserver.crud.AttributeSet;
import io.fabric8.mockwebserver.dsl.HttpMethod;
import io.fabric8.mockwebserver.http.Buffer;
import io.fabric8.mockwebserver.http.Headers;
import io.fabric8.mockwebserver.http.MockResponse;
import io.fabric8.mockwebserver.http.RecordedRequest;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.net.URLDecoder;
import java.nio.file.Files;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * fabric8's CRUD dispatcher, plus the behaviour of a real API server that the operator relies on: CRD defaults,
 * timestamps from the test's clock, the reason AlreadyExists, field selectors, and all patch types. It has no
 * validation, admission, quota or garbage collection, and no controllers.
 */
final class MockApiServer extends KubernetesCrudDispatcher {
    private static final Map<String, JsonNode> CRDS_BY_KIND = Stream.of(
                    "agents",
                    "agentdefinitions",
                    "stations",
                    "agentspawners",
                    "agentcampaigns",
                    "agentcampaignslices",
                    "agentbudgets")
            .map(MockApiServer::readCrd)
            .collect(toMap(crd -> crd.at("/spec/names/kind").asText(), crd -> crd));

    final MockWatches watches = new MockWatches();

    /** The operator's requests, as "METHOD path". */
    final Queue<String> requests = new ConcurrentLinkedQueue<>();

    /** Responses that replace the usual ones for the operator, by a regular expression for "METHOD path". */
    final Map<String, Supplier<MockResponse>> overrides = new ConcurrentHashMap<>();

    private final Clock clock;
    private String lastWritten = "";

    MockApiServer(Clock clock) {
        this.clock = clock;
        CRDS_BY_KIND.forEach((kind, crd) -> expectCustomResource(new CustomResourceDefinitionContext.Builder()
                .withGroup(Api.GROUP)
                .withVersion(Api.VERSION)
                .withKind(kind)
                .withPlural(crd.at("/spec/names/plural").asText())
                .withScope("Namespaced")
                .withStatusSubresource(true)
                .build()));
    }

    private static JsonNode readCrd(String plural) {
        try {
            return Yaml.parse(Files.readString(ProjectFiles.path("crds/" + plural + ".yaml")));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static MockResponse failure(int code, String reason, String message) {
        return new MockResponse()
                .setResponseCode(code)
                .setBody(Json.write(Map.of(
                        "kind", "Status", "apiVersion", "v1", "code", code, "reason", reason, "message", message)));
    }

    @Override
    public synchronized MockResponse dispatch(RecordedRequest request) {
        if (MockCluster.OPERATOR_USER_AGENT.equals(request.getHeader("User-Agent"))) {
            String line = request.getMethod() + " " + URLDecoder.decode(request.getPath(), UTF_8);
            requests.add(line);
            for (var override : overrides.entrySet()) {
                MockResponse replacement =
                        line.matches(override.getKey()) ? override.getValue().get() : null;
                if (replacement != null) {
                    return replacement;
                }
            }
        }
        return super.dispatch(request);
    }

    @Override
    public MockResponse handleCreate(RecordedRequest request) {
        MockResponse response = super.handleCreate(request);
        if (response.code() == HttpURLConnection.HTTP_CONFLICT) {
            return failure(response.code(), "AlreadyExists", "an object of that name already exists");
        }
        return response.code() == HttpURLConnection.HTTP_CREATED ? response.setBody(lastWritten) : response;
    }

    /** fabric8 checks the resource version of a whole object's update, but not that of a status update. */
    @Override
    public MockResponse handleUpdate(RecordedRequest request) {
        String path = request.getPath().replaceFirst("\\?.*", "");
        JsonNode update = Json.parseTree(request.getUtf8Body());
        Map.Entry<AttributeSet, String> stored = findResource(getKey(path));
        JsonNode version = update.at("/metadata/resourceVersion");
        if (stored != null
                && version.isTextual()
                && !version.equals(Json.parseTree(stored.getValue()).at("/metadata/resourceVersion"))) {
            return failure(HttpURLConnection.HTTP_CONFLICT, "Conflict", "the object has been modified");
        }
        return super.handleUpdate(rewritten(HttpMethod.PUT, path, "application/json", update));
    }

    /**
     * Server-side apply and strategic merge are treated as a merge patch, which replaces whole lists. Entries of a list
     * that is patched with {@code $patch: delete} are removed by name.
     */
    @Override
    public MockResponse handlePatch(RecordedRequest request) {
        String type = request.getHeader("Content-Type");
        if (type.contains("json-patch")) {
            return super.handlePatch(request);
        }
        String path = request.getPath().replaceFirst("\\?.*", "");
        JsonNode patch = Yaml.parse(request.getUtf8Body());
        Map.Entry<AttributeSet, String> stored = findResource(getKey(path));
        if (stored == null && type.contains("apply-patch")) {
            return handleCreate(
                    rewritten(HttpMethod.POST, path.replaceFirst("/[^/]+$", ""), "application/json", patch));
        }
        JsonNode target = Json.parseTree(stored == null ? "{}" : stored.getValue());
        resolveListDeletions(patch, target);
        // fabric8's own merge keeps nulls and appends to lists, so the result is computed here.
        JsonNode merged = Yaml.patched(target, patch);
        ArrayNode operations = Json.MAPPER.createArrayNode();
        patch.forEachEntry((name, _) ->
                operations.addObject().put("op", "add").put("path", "/" + name).set("value", merged.get(name)));
        return super.handlePatch(rewritten(HttpMethod.PATCH, path, "application/json-patch+json", operations));
    }

    private static void resolveListDeletions(JsonNode patch, JsonNode target) {
        if (patch instanceof ArrayNode list && list.path(0).has("$patch")) {
            List<String> deleted = list.findValuesAsText("name");
            list.removeAll()
                    .addAll(target.valueStream()
                            .filter(entry ->
                                    !deleted.contains(entry.path("name").asText()))
                            .toList());
        }
        patch.forEachEntry((name, value) -> resolveListDeletions(value, target.path(name)));
    }

    private static RecordedRequest rewritten(HttpMethod method, String path, String type, JsonNode body) {
        return new RecordedRequest(
                "HTTP/1.1",
                method,
                path,
                Headers.builder().add("Content-Type", type).build(),
                new Buffer(body.toString().getBytes(UTF_8)));
    }

    @Override
    public MockResponse handleGet(String path) {
        if (path.contains("watch=true")) {
            AttributeSet query = getKey(withoutFieldSelector(path));
            Predicate<JsonNode> fields = fieldSelector(path);
            long version =
                    parameter(path, "resourceVersion").map(Long::parseLong).orElse(0L);
            return new MockResponse()
                    .withWebSocketUpgrade(watches.watch(
                            version, stored -> stored.key().matches(query) && fields.test(stored.object())));
        }
        MockResponse response = super.handleGet(withoutFieldSelector(path));
        if (parameter(path, "fieldSelector").isPresent()) {
            JsonNode list = Json.parseTree(response.getBody().readUtf8());
            list.withArrayProperty("items").removeIf(fieldSelector(path).negate());
            response.setBody(list.toString());
        }
        return response;
    }

    private static String withoutFieldSelector(String path) {
        return path.replaceFirst("fieldSelector=[^&]*&?", "").replaceFirst("[?&]$", "");
    }

    private static Predicate<JsonNode> fieldSelector(String path) {
        List<String[]> terms = parameter(path, "fieldSelector").stream()
                .flatMap(selector -> Stream.of(selector.split(",")))
                .map(term -> term.split("=", 2))
                .toList();
        return object -> terms.stream()
                .allMatch(term ->
                        object.at("/" + term[0].replace('.', '/')).asText().equals(term[1]));
    }

    private static Optional<String> parameter(String path, String name) {
        return Pattern.compile("[?&]" + name + "=([^&]+)")
                .matcher(path)
                .results()
                .findFirst()
                .map(match -> URLDecoder.decode(match.group(1), UTF_8));
    }

    /** Every creation, change and deletion passes through here. */
    @Override
    public void processEvent(
            String path, AttributeSet query, AttributeSet key, GenericKubernetesResource parsed, String json) {
        String stored = key == null ? null : map.get(key);
        MockWatches.Stored before = stored == null ? null : new MockWatches.Stored(key, Json.parseTree(stored));
        if (json == null) {
            map.remove(key);
            watches.publish(new MockWatches.Change(requestResourceVersion(), before, null));
            return;
        }
        JsonNode object = Json.parseTree(json);
        if (before != null && object.equals(before.object())) {
            return;
        }
        ObjectNode metadata = object.withObjectProperty("metadata");
        if (before == null) {
            metadata.put("creationTimestamp", Timestamps.format(clock.instant()));
        } else if (metadata.has("deletionTimestamp")
                && !before.object().get("metadata").has("deletionTimestamp")) {
            metadata.put("deletionTimestamp", Timestamps.format(clock.instant()));
            metadata.put("resourceVersion", Long.toString(requestResourceVersion()));
        }
        Optional.ofNullable(CRDS_BY_KIND.get(object.path("kind").asText()))
                .ifPresent(crd -> applyDefaults(object, crd.at("/spec/versions/0/schema/openAPIV3Schema")));
        lastWritten = object.toString();
        AttributeSet newKey = AttributeSet.merge(query, attributeExtractor.fromResource(lastWritten));
        if (key != null) {
            map.remove(key);
        }
        map.put(newKey, lastWritten);
        watches.publish(new MockWatches.Change(
                metadata.get("resourceVersion").asLong(), before, new MockWatches.Stored(newKey, object)));
    }

    private static void applyDefaults(JsonNode value, JsonNode schema) {
        if (value instanceof ObjectNode object) {
            schema.path("properties").forEachEntry((name, property) -> {
                if (!object.has(name) && property.has("default")) {
                    object.set(name, property.get("default").deepCopy());
                }
                applyDefaults(object.path(name), property);
            });
        } else if (value.isArray()) {
            value.forEach(item -> applyDefaults(item, schema.path("items")));
        }
    }
}
