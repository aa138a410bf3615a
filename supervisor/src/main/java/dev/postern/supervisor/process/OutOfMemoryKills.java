package dev.postern.supervisor.process;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Counts the processes of this container that the kernel has killed for lack of memory. Some nodes kill the whole container instead. */
final class OutOfMemoryKills {
    /** The same line is in one of these files with version 2 of cgroups, and in the other with version 1. */
    private static final List<Path> FILES =
            List.of(Path.of("/sys/fs/cgroup/memory.events"), Path.of("/sys/fs/cgroup/memory/memory.oom_control"));

    private static final String KEY = "oom_kill ";

    private OutOfMemoryKills() {}

    static long count() throws IOException {
        long count = 0;
        for (Path file : FILES.stream().filter(Files::isReadable).toList()) {
            count += Files.readAllLines(file).stream()
                    .filter(line -> line.startsWith(KEY))
                    .mapToLong(line -> Long.parseLong(line.substring(KEY.length())))
                    .sum();
        }
        return count;
    }
}
