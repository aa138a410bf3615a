package dev.postern.forge.rest;

import dev.postern.common.RunFailure;
import dev.postern.forge.http.ForgeRequest;
import dev.postern.forge.http.ForgeResponse;
import java.net.URI;
import java.util.LinkedHashMap;
import java.util.Optional;
import java.util.SequencedMap;

/** Remembers the most recently used responses by their ETags. It is for one thread at a time. */
final class ResponseCache {
    static final int MAX_CHARS = 4 << 20;

    /** What a response takes besides its body, which is mostly its headers. */
    private static final int OVERHEAD_CHARS = 4096;

    interface Sender {
        ForgeResponse send(ForgeRequest request) throws RunFailure;
    }

    private final SequencedMap<URI, ForgeResponse> responses = new LinkedHashMap<>();
    private long chars;

    /** Makes a conditional request, and returns the remembered response if the server says that it still holds. */
    ForgeResponse get(URI url, Sender sender) throws RunFailure {
        ForgeResponse cached = responses.get(url);
        ForgeRequest request = ForgeRequest.get(url);
        ForgeResponse response = sender.send(
                cached == null
                        ? request
                        : request.with("If-None-Match", etag(cached).orElseThrow()));
        ForgeResponse current = cached != null && response.status() == 304 ? cached : response;
        forget(url);
        if (current.ok() && etag(current).isPresent()) {
            responses.putLast(url, current);
            chars += sizeOf(current);
        }
        while (chars > MAX_CHARS && responses.size() > 1) {
            forget(responses.sequencedKeySet().getFirst());
        }
        return current;
    }

    private void forget(URI url) {
        Optional.ofNullable(responses.remove(url)).ifPresent(response -> chars -= sizeOf(response));
    }

    private static int sizeOf(ForgeResponse response) {
        return response.body().length() + OVERHEAD_CHARS;
    }

    private static Optional<String> etag(ForgeResponse response) {
        return response.headers().firstValue("ETag");
    }
}
