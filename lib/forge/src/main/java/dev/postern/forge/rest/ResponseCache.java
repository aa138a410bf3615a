package dev.postern.forge.rest;

import dev.postern.common.RunFailure;
import dev.postern.forge.http.ForgeRequest;
import dev.postern.forge.http.ForgeResponse;
import java.net.URI;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Remembers responses by their ETags, for as long as they keep being asked for. It is for one thread at a time. */
final class ResponseCache {
    /** Bounds the cache even if {@link #evictUnused} is never called. */
    static final int MAX_URLS_BETWEEN_EVICTIONS = 2000;

    interface Sender {
        ForgeResponse send(ForgeRequest request) throws RunFailure;
    }

    private final Map<URI, ForgeResponse> responses = new HashMap<>();
    private final Set<URI> used = new HashSet<>();

    /** Makes a conditional request, and returns the remembered response if the server says that it still holds. */
    ForgeResponse get(URI url, Sender sender) throws RunFailure {
        ForgeResponse cached = responses.get(url);
        ForgeRequest request = ForgeRequest.get(url);
        ForgeResponse response = sender.send(
                cached == null
                        ? request
                        : request.with("If-None-Match", etag(cached).orElseThrow()));
        ForgeResponse current = cached != null && response.status() == 304 ? cached : response;
        if (current.ok() && etag(current).isPresent()) {
            responses.put(url, current);
            used.add(url);
        } else {
            responses.remove(url);
        }
        if (used.size() >= MAX_URLS_BETWEEN_EVICTIONS) {
            evictUnused();
        }
        return current;
    }

    /** Forgets the responses that were not asked for since the previous eviction. */
    void evictUnused() {
        responses.keySet().retainAll(used);
        used.clear();
    }

    private static Optional<String> etag(ForgeResponse response) {
        return response.headers().firstValue("ETag");
    }
}
