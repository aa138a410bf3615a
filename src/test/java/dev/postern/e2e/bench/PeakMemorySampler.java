package dev.postern.e2e.bench;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Samples the memory use of the processes on this machine whose command line contains a given text. */
final class PeakMemorySampler implements AutoCloseable {
    private final ScheduledExecutorService sampler = Executors.newSingleThreadScheduledExecutor();
    private final AtomicLong peakKib = new AtomicLong();
    private final Future<?> sampling;

    /** @param field a field of {@code /proc/PID/status}, such as {@code RssAnon} */
    PeakMemorySampler(String commandLine, String field) {
        Pattern line = Pattern.compile(field + ":\\s*(\\d+)");
        sampling = sampler.scheduleWithFixedDelay(
                () -> processes(commandLine)
                        .flatMap(
                                process -> line.matcher(read(process, "status")).results())
                        .forEach(match -> peakKib.accumulateAndGet(Long.parseLong(match.group(1)), Math::max)),
                0,
                100,
                TimeUnit.MILLISECONDS);
    }

    static Stream<ProcessHandle> processes(String commandLine) {
        return ProcessHandle.allProcesses()
                .filter(process -> read(process, "cmdline").contains(commandLine));
    }

    private static String read(ProcessHandle process, String file) {
        try {
            return Files.readString(Path.of("/proc/" + process.pid(), file), ISO_8859_1);
        } catch (IOException _) {
            return "";
        }
    }

    /** Returns the peak since the last call. */
    double getAndResetMib() {
        await().until(() -> peakKib.get() > 0);
        return peakKib.getAndSet(0) / 1024.0;
    }

    @Override
    public void close() {
        sampling.cancel(false);
        sampler.close();
    }
}
