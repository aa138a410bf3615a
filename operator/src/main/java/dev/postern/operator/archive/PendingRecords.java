package dev.postern.operator.archive;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The reports that wait for the archive, with one for each run, and in bounded memory. */
final class PendingRecords {
    private static final long MAX_CHARS = 16 << 20;

    /** Beyond this, the oldest report is dropped. The next leader sends it if its Agent still exists. */
    private static final int MAX_RUNS = 20_000;

    private static final long MAX_BATCH_CHARS = 2 << 20;

    private final SequencedMap<String, Entry> byUid = new LinkedHashMap<>();

    /** The runs whose report has been taken, and is not done yet. */
    private final Set<String> inProgress = new HashSet<>();

    private long chars;

    private record Entry(RunSnapshot run, long chars) {
        Entry(RunSnapshot run) {
            this(run, run.chars());
        }
    }

    synchronized void add(RunSnapshot snapshot) {
        RunSnapshot merged = Optional.ofNullable(remove(snapshot.uid()))
                .map(earlier -> earlier.mergedWith(snapshot))
                .orElse(snapshot);
        Entry entry = shrunkToFit(merged);
        if (byUid.size() >= MAX_RUNS) {
            remove(byUid.firstEntry().getKey());
        }
        byUid.put(snapshot.uid(), entry);
        chars += entry.chars();
        notifyAll();
    }

    private Entry shrunkToFit(RunSnapshot run) {
        Entry whole = new Entry(run);
        if (chars + whole.chars() <= MAX_CHARS / 2) {
            return whole;
        }
        Entry outline = new Entry(run.outline());
        return chars + outline.chars() <= MAX_CHARS
                ? outline
                : new Entry(outline.run().withoutLaunch(), 0);
    }

    private @Nullable RunSnapshot remove(String uid) {
        Entry entry = byUid.remove(uid);
        chars -= entry == null ? 0 : entry.chars();
        return entry == null ? null : entry.run();
    }

    /** Waits until there is something to take. */
    synchronized void await() throws InterruptedException {
        while (inProgress.containsAll(byUid.keySet())) {
            wait();
        }
    }

    /**
     * Takes a batch of reports. The running runs come first, since their pods cannot upload until the archive knows them, and the
     * waiting ones come last. Call {@link #done} or {@link #retry} for each report.
     *
     * @param maxEnded how many reports of finished runs may be taken and not done, which they are while their logs are copied
     */
    synchronized List<RunSnapshot> take(int max, int maxEnded) {
        return take(Stream.of(
                        queued(stage -> stage == RunSnapshot.Stage.RUNNING).limit(max),
                        queued(stage -> !stage.isUnfinished()).limit(Math.max(0, maxEnded - inProgress.size())),
                        queued(stage -> stage == RunSnapshot.Stage.WAITING).limit(max))
                .flatMap(entries -> entries)
                .limit(max));
    }

    /** Takes only the report that has waited longest, whatever its stage. A report that is retried goes to the back. */
    synchronized List<RunSnapshot> takeOldest(int maxEnded) {
        return take(queued(stage -> stage.isUnfinished() || inProgress.size() < maxEnded)
                .limit(1));
    }

    private List<RunSnapshot> take(Stream<Entry> candidates) {
        List<RunSnapshot> batch = new ArrayList<>();
        long batchChars = 0;
        for (Entry entry : candidates.toList()) {
            if (batchChars >= MAX_BATCH_CHARS) {
                break;
            }
            RunSnapshot run = entry.run();
            batch.add(run);
            batchChars += entry.chars()
                    + run.agent().getSpec().parameters().values().stream()
                            .mapToInt(String::length)
                            .sum();
            remove(run.uid());
            inProgress.add(run.uid());
        }
        return batch;
    }

    /** Returns the uids of the next runs that the archive may have already. */
    synchronized List<String> outlines(int max) {
        return queued(stage -> stage == RunSnapshot.Stage.ENDED_OUTLINE)
                .limit(max)
                .map(entry -> entry.run().uid())
                .toList();
    }

    synchronized void discard(String uid) {
        remove(uid);
    }

    private Stream<Entry> queued(Predicate<RunSnapshot.Stage> isWanted) {
        return byUid.values().stream()
                .filter(entry -> isWanted.test(entry.run().stage())
                        && !inProgress.contains(entry.run().uid()));
    }

    synchronized void done(RunSnapshot taken) {
        inProgress.remove(taken.uid());
        notifyAll();
    }

    synchronized void retry(RunSnapshot taken) {
        RunSnapshot newer = remove(taken.uid());
        add(newer == null ? taken : taken.mergedWith(newer));
        done(taken);
    }

    synchronized int size() {
        return byUid.size() + inProgress.size();
    }

    synchronized boolean contains(String uid) {
        return byUid.containsKey(uid) || inProgress.contains(uid);
    }
}
