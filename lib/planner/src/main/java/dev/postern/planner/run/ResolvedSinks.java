package dev.postern.planner.run;

import dev.postern.protocol.plan.SinkPlan;
import io.fabric8.kubernetes.api.model.VolumeMount;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The recipe's HTTP and file sinks. */
public record ResolvedSinks(List<SinkPlan.Http> http, List<File> files) {

    /**
     * @param mount how the agent's container mounts the volume that holds the file
     * @param path relative to that mount
     */
    public record File(VolumeMount mount, Path path) {}

    public boolean isEmpty() {
        return http.isEmpty() && files.isEmpty();
    }

    /** The keys of {@code agent-secrets} that hold the sinks' headers. */
    public List<String> secretKeys() {
        return http.stream()
                .flatMap(sink -> Stream.ofNullable(sink.headersKey()))
                .distinct()
                .toList();
    }
}
