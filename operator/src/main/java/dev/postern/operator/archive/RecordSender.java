package dev.postern.operator.archive;

import static java.util.Objects.requireNonNull;

import dev.postern.client.ClusterCatalog;
import dev.postern.common.RunFailure;
import dev.postern.common.process.HeapTrimmer;
import dev.postern.operator.cache.Caches;
import dev.postern.protocol.archive.RunSubmission;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sends the pending reports, and tries again for as long as the archive is down or full. */
final class RecordSender {
    private static final Logger LOG = LoggerFactory.getLogger(RecordSender.class);

    /** The launches of a burst then share one request. */
    private static final Duration GATHERING_TIME = Duration.ofMillis(200);

    private static final Duration RETRY = Duration.ofSeconds(2);
    private static final int BATCH = 100;
    private static final int MAX_CLOSING = 12;
    private static final int OUTLINES_AT_ONCE = 500;

    private final KubernetesClient client;
    private final ArchiveClient archive;
    private final PendingRecords pending;
    private final RecordCloser closer;
    private final ReaderAccounts readers;
    private final Caches caches;
    private final DeliveryTargets targets;
    private final Clock clock;

    /** There are few threads, because each holds a whole log in memory. */
    private final ExecutorService closing =
            Executors.newFixedThreadPool(3, Thread.ofVirtual().factory());

    /** The outlines about which the archive was last asked. */
    private Set<String> asked = Set.of();

    private volatile @Nullable String problem;

    RecordSender(
            KubernetesClient client,
            ArchiveClient archive,
            PendingRecords pending,
            ReaderAccounts readers,
            Caches caches,
            DeliveryTargets targets,
            Clock clock) {
        this.client = client;
        this.archive = archive;
        this.pending = pending;
        this.closer = new RecordCloser(client, archive, caches.pods());
        this.readers = readers;
        this.caches = caches;
        this.targets = targets;
        this.clock = clock;
    }

    /** It returns when its thread is interrupted. */
    void run() {
        try {
            while (true) {
                pending.await();
                Thread.sleep(problem != null && !archive.isAnswering() ? RETRY : GATHERING_TIME);
                sendBatch();
                HeapTrimmer.OPERATOR.collectIfGrown();
            }
        } catch (InterruptedException _) {
            closing.shutdownNow();
        }
    }

    /** After a failure the reports go alone and take turns, so that one which the archive cannot store does not hold back the others. */
    private void sendBatch() {
        List<RunSnapshot> batch = new ArrayList<>();
        try {
            discardRecorded();
            batch.addAll(problem == null ? pending.take(BATCH, MAX_CLOSING) : pending.takeOldest(MAX_CLOSING));
            batch.replaceAll(this::withWholeAgent);
            if (batch.isEmpty()) {
                return;
            }
            List<RunSubmission.Receipt> receipts =
                    List.of(archive.post("/runs", submissions(batch), RunSubmission.Receipt[].class));
            problem = null;
            IntStream.range(0, batch.size()).forEach(index -> finish(batch.get(index), receipts.get(index)));
        } catch (IOException | RuntimeException e) {
            batch.forEach(pending::retry);
            noteFailure(e);
        }
    }

    /** After a start, the archive has most records already. One question covers the outlines of many batches. */
    private void discardRecorded() throws IOException {
        if (!asked.containsAll(pending.outlines(MAX_CLOSING))) {
            List<String> outlines = pending.outlines(OUTLINES_AT_ONCE);
            List.of(archive.post("/closed", outlines, String[].class)).forEach(pending::discard);
            asked = Set.copyOf(outlines);
        }
    }

    private RunSnapshot withWholeAgent(RunSnapshot run) {
        return run.stage() != RunSnapshot.Stage.ENDED_OUTLINE
                ? run
                : new ClusterCatalog(client, run.namespace())
                        .agent(run.agent().getMetadata().getName())
                        .filter(agent -> agent.getMetadata().getUid().equals(run.uid()) && agent.hasEnded())
                        .map(agent -> new RunSnapshot(agent, RunSnapshot.Stage.ENDED, run.launch(), run.job()))
                        .orElse(run);
    }

    private List<RunSubmission> submissions(List<RunSnapshot> batch) {
        Map<String, Submissions> byNamespace = new HashMap<>();
        batch.stream().map(RunSnapshot::namespace).distinct().forEach(namespace -> {
            readers.ensureIn(namespace);
            byNamespace.put(namespace, new Submissions(client, namespace, caches.catalog(namespace), targets));
        });
        return batch.stream()
                .map(run -> requireNonNull(byNamespace.get(run.namespace())).of(run, clock.instant()))
                .toList();
    }

    private void finish(RunSnapshot run, RunSubmission.Receipt receipt) {
        if (run.stage().isUnfinished() || receipt.closed()) {
            pending.done(run);
            return;
        }
        closing.execute(() -> {
            try {
                closer.close(run, receipt);
                pending.done(run);
            } catch (IOException | RuntimeException e) {
                noteFailure(e);
                pending.retry(run);
            }
        });
    }

    private void noteFailure(Exception failure) {
        if (problem == null) {
            LOG.warn("Could not send records to the archive, and will keep trying: {}", RunFailure.describe(failure));
        }
        problem = RunFailure.describe(failure);
    }

    /** Returns why the last report failed, if it did and a report is still waiting. */
    Optional<String> problem() {
        return Optional.ofNullable(problem).filter(_ -> pending.size() > 0);
    }
}
