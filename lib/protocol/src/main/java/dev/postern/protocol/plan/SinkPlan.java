package dev.postern.protocol.plan;

import dev.postern.common.net.NetworkSettings;
import java.net.URI;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where a container's events go besides its log. An address may be a credential, so the agent never sees this. */
public record SinkPlan(Source source, List<Http> http, List<File> files, NetworkSettings network) {
    /** The supervisor gets this plan in a variable that it does not pass on. */
    public static final String VARIABLE = "POSTERN_SINKS";

    public static final String POD_VARIABLE = "POSTERN_POD";

    public record Source(
            String agent, String station, @Nullable String task, String namespace) {}

    /** @param headersKey a key of {@code agent-secrets} */
    public record Http(URI url, @Nullable String headersKey) {}

    /**
     * @param volume where this container has the volume that holds the file
     * @param path relative to that
     */
    public record File(String volume, String path) {}
}
