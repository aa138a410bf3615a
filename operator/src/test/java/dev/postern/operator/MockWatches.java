package dev.postern.operator;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.postern.kit.Yaml;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;
import io.fabric8.mockwebserver.crud.AttributeSet;
import io.fabric8.mockwebserver.http.Response;
import io.fabric8.mockwebserver.http.WebSocket;
import io.fabric8.mockwebserver.http.WebSocketListener;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The mock server's watches. Unlike fabric8's own, they resume from a resource version and apply field selectors, and a
 * test can wait until their events have been delivered.
 */
final class MockWatches implements AutoCloseable {
    private static final Map<String, CompletableFuture<Void>> BOOKMARKS = new ConcurrentHashMap<>();

    private final List<Change> history = new ArrayList<>();
    private final Set<Watch> open = new HashSet<>();
    private final Set<String> droppedKinds = new HashSet<>();

    /** A send waits for the server's event loop, which must stay free to take this object's lock. */
    private final ExecutorService sender =
            Executors.newSingleThreadExecutor(Thread.ofVirtual().factory());

    record Stored(AttributeSet key, JsonNode object) {}

    /** {@code before} is null for a creation, and {@code after} for a deletion. */
    record Change(
            long version, @Nullable Stored before, @Nullable Stored after) {}

    /** A client that parses this object has handled all earlier events of that watch. It must register the kind. */
    @Group("test.postern.dev")
    @Version("v1")
    public static final class Bookmark extends CustomResource<Void, Void> {
        @JsonSetter("bookmarkId")
        void acknowledge(String id) {
            Optional.ofNullable(BOOKMARKS.remove(id)).ifPresent(bookmark -> bookmark.complete(null));
        }
    }

    synchronized void publish(Change change) {
        history.add(change);
        open.forEach(watch -> watch.send(change));
    }

    synchronized void drop(String kind) {
        droppedKinds.add(kind);
    }

    synchronized void resume(String kind) {
        droppedKinds.remove(kind);
    }

    synchronized int changeCount() {
        return history.size();
    }

    /** Completes when each open watch has delivered all changes so far, or has closed. */
    synchronized CompletableFuture<Void> delivered() {
        return CompletableFuture.allOf(open.stream().map(Watch::bookmark).toArray(CompletableFuture<?>[]::new));
    }

    WebSocketListener watch(long afterVersion, Predicate<Stored> selector) {
        return new Watch(afterVersion, selector);
    }

    @Override
    public void close() {
        sender.shutdownNow();
    }

    private final class Watch extends WebSocketListener {
        private final Predicate<Stored> selector;
        private final CompletableFuture<Void> closed = new CompletableFuture<>();
        private long version;
        private WebSocket socket;

        Watch(long version, Predicate<Stored> selector) {
            this.version = version;
            this.selector = selector;
        }

        @Override
        public void onOpen(WebSocket opened, Response response) {
            synchronized (MockWatches.this) {
                socket = opened;
                history.forEach(this::send);
                open.add(this);
            }
        }

        @Override
        public void onClosing(WebSocket closing, int code, String reason) {
            close();
        }

        @Override
        public void onClosed(WebSocket closing, int code, String reason) {
            close();
        }

        @Override
        public void onFailure(WebSocket failed, Throwable cause, Response response) {
            close();
        }

        private void close() {
            synchronized (MockWatches.this) {
                open.remove(this);
            }
            closed.complete(null);
        }

        void send(Change change) {
            if (change.version() <= version) {
                return;
            }
            version = change.version();
            boolean selectedBefore = change.before() != null && selector.test(change.before());
            if (change.after() != null && selector.test(change.after())) {
                send(selectedBefore ? "MODIFIED" : "ADDED", change.after().object());
            } else if (selectedBefore) {
                send("DELETED", change.before().object());
            }
        }

        CompletableFuture<Object> bookmark() {
            String id = UUID.randomUUID().toString();
            CompletableFuture<Void> parsed = new CompletableFuture<>();
            BOOKMARKS.put(id, parsed);
            send(
                    "BOOKMARK",
                    Yaml.parse("{ apiVersion: test.postern.dev/v1, kind: Bookmark, bookmarkId: '" + id + "' }"));
            return CompletableFuture.anyOf(parsed, closed);
        }

        private void send(String type, JsonNode object) {
            if (droppedKinds.contains(object.path("kind").asText())) {
                return;
            }
            ObjectNode copy = object.deepCopy();
            copy.withObjectProperty("metadata").put("resourceVersion", Long.toString(version));
            sender.execute(() -> {
                try {
                    socket.send("{\"type\":\"" + type + "\",\"object\":" + copy + "}");
                } catch (RuntimeException _) {
                    // The client has just closed the socket.
                    close();
                }
            });
        }
    }
}
