package dev.postern.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.postern.common.text.Json;
import dev.postern.common.text.Text;
import java.io.IOException;
import java.io.PrintWriter;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;

/** The JVM in which {@code dev/fuzz} runs one target. At the first failure, it saves the input and exits. */
public final class Fuzzer {
    private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();
    private static final int FIRST_REPETITION_BYTES = 2 << 10;
    private static final int FULL_SIZE_REPETITIONS = 6;

    @SuppressWarnings("ArrayRecordComponent")
    private record Attempt(String fileName, byte[] content, long startNanos) {}

    private record Timed(Repetition repetition, long nanos) {}

    private static FuzzTarget target;
    private static Path folder;
    private static volatile Attempt attempt;

    private Fuzzer() {}

    /** Without arguments, lists the targets. With {@code NAME FOLDER}, writes the seeds for Jazzer and runs the repetitions. */
    public static void main(String[] arguments) throws IOException {
        if (arguments.length == 0) {
            FuzzTarget.all()
                    .forEach(each -> System.out.println(each + " "
                            + each.settings().heapMib() + " " + each.settings().maxBytes()));
            return;
        }
        fuzzerInitialize(arguments);
        Path corpus = Files.createDirectories(folder.resolve("corpus"));
        for (byte[] seed : target.seeds()) {
            Files.write(corpus.resolve(Text.sha256(seed)), seed);
        }
        runRepetitions();
    }

    /** Jazzer calls this first. */
    public static void fuzzerInitialize(String[] arguments) {
        target = FuzzTarget.named(arguments[0]);
        folder = Path.of(arguments[1]);
        Thread parser = Thread.currentThread();
        Thread.ofPlatform().daemon().start(() -> enforceTimeLimit(parser));
    }

    /** Jazzer calls this with each input. */
    public static void fuzzerTestOneInput(byte[] input) {
        run(input, "input", input);
    }

    /** All of them at full size would take hours. So after each round, only the slowest go on, at four times the size. */
    private static void runRepetitions() {
        List<Repetition> repetitions =
                target.seeds().stream().flatMap(Repetition::of).toList();
        System.out.println("repetitions: " + repetitions.size());
        int maxBytes = target.settings().maxBytes();
        for (int bytes = FIRST_REPETITION_BYTES; bytes < maxBytes; bytes *= 4) {
            repetitions = slowest(repetitions, bytes);
        }
        slowest(repetitions, maxBytes);
    }

    private static List<Repetition> slowest(List<Repetition> repetitions, int bytes) {
        Set<String> fragments = new HashSet<>();
        return repetitions.stream()
                .map(each -> new Timed(
                        each,
                        run(
                                each.expandTo(bytes),
                                "input" + Repetition.FILE_SUFFIX,
                                Json.write(each).getBytes(UTF_8))))
                .sorted(Comparator.comparingLong(Timed::nanos).reversed())
                // One slow fragment in many places must not crowd out the others.
                .filter(timed -> fragments.add(timed.repetition().fragment()))
                .limit(Math.max(FULL_SIZE_REPETITIONS, repetitions.size() / 8))
                .map(Timed::repetition)
                .toList();
    }

    /** Returns the CPU time in nanoseconds. */
    private static long run(byte[] input, String fileName, byte[] content) {
        Attempt current = new Attempt(fileName, content, THREADS.getCurrentThreadCpuTime());
        attempt = current;
        try {
            target.run(input);
        } catch (Throwable e) {
            fail(current, e);
        }
        attempt = null;
        return THREADS.getCurrentThreadCpuTime() - current.startNanos();
    }

    private static void enforceTimeLimit(Thread parser) {
        while (true) {
            LockSupport.parkNanos(Duration.ofMillis(100).toNanos());
            long now;
            try {
                now = THREADS.getThreadCpuTime(parser.threadId());
            } catch (OutOfMemoryError _) {
                // The parser has filled the heap, and its own thread will report that.
                continue;
            }
            Attempt current = attempt;
            if (current != null && now - current.startNanos() > FuzzTarget.TIME_LIMIT.toNanos()) {
                Throwable timeout = new AssertionError(
                        "the input took more than " + FuzzTarget.TIME_LIMIT.toSeconds() + " seconds");
                timeout.setStackTrace(parser.getStackTrace());
                fail(current, timeout);
            }
        }
    }

    private static synchronized void fail(Attempt failed, Throwable cause) {
        try (PrintWriter report = new PrintWriter(folder.resolve("failure").toFile(), UTF_8)) {
            Path file = Files.write(folder.resolve(failed.fileName()), failed.content());
            report.println(target + " failed on " + file + ": " + Text.singleLine(cause.toString()));
            cause.printStackTrace(report);
        } catch (IOException e) {
            System.err.println("could not save the input: " + e);
        } finally {
            Runtime.getRuntime().halt(1);
        }
    }
}
