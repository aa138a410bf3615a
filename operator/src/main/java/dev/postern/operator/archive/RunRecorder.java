package dev.postern.operator.archive;

import static java.util.Objects.requireNonNull;

import dev.postern.client.ForgeAccess;
import dev.postern.client.OperatorConfig;
import dev.postern.client.archive.ArchiveReader;
import dev.postern.client.archive.CatalogWithArchive;
import dev.postern.common.RunFailure;
import dev.postern.crds.agent.Agent;
import dev.postern.crds.agent.AgentStatus;
import dev.postern.crds.campaign.AgentCampaign;
import dev.postern.crds.campaign.CampaignRepo;
import dev.postern.operator.cache.CachedFields;
import dev.postern.operator.cache.Caches;
import dev.postern.planner.field.ArchiveGrant;
import dev.postern.planner.request.Catalog;
import dev.postern.planner.request.RunRequest;
import dev.postern.planner.run.ResolvedRun;
import dev.postern.protocol.archive.RunRecord;
import dev.postern.protocol.archive.RunSummary;
import dev.postern.protocol.event.KeptWork;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Follows the Agents, and reports each run to the archive. It stores nothing in the cluster: a new leader asks the archive what it lacks. */
public final class RunRecorder implements RunArchive {
    private static final Logger LOG = LoggerFactory.getLogger(RunRecorder.class);

    /** The pod of an ended run may have a sidecar that still runs, and that holds a place on the Station. */
    private static final Duration MAX_WAIT_FOR_LOGS = Duration.ofSeconds(10);

    private static final Duration HOLD_CHECK_INTERVAL = Duration.ofMinutes(10);

    private final ArchiveClient archive;
    private final Caches caches;
    private final Optional<String> namespace;
    private final Duration historyWait;
    private final MeterRegistry meters;
    private final Clock clock;
    private final PendingRecords pending = new PendingRecords();
    private final ProgressReports progress = new ProgressReports();
    private final ResourceMirror mirror;
    private final ReaderAccounts readers;
    private final PullRequestFollower pullRequests;
    private final RecordSender sender;
    private final Thread sending;

    /** The ended Agents that have been queued once. */
    private final Set<String> seenEnded = ConcurrentHashMap.newKeySet();

    private volatile boolean started;
    private volatile Instant nextCheckOfHolds = Instant.MIN;

    private RunRecorder(
            KubernetesClient client,
            OperatorConfig config,
            ForgeAccess forges,
            Caches caches,
            Optional<String> namespace,
            MeterRegistry meters,
            Clock clock) {
        OperatorConfig.Archive settings = requireNonNull(config.archive());
        this.archive = new ArchiveClient(client, config.namespace(), settings);
        this.caches = caches;
        this.namespace = namespace;
        this.historyWait = Duration.ofMinutes(settings.waitMinutes());
        this.meters = meters;
        this.clock = clock;
        this.mirror = new ResourceMirror(archive, caches, namespace, clock);
        this.readers = new ReaderAccounts(client, archive.serviceName());
        DeliveryTargets targets = new DeliveryTargets(config, caches);
        this.pullRequests = new PullRequestFollower(targets, forges, archive);
        this.sender = new RecordSender(client, archive, pending, readers, caches, targets, clock);
        this.sending = Thread.ofVirtual().name("archive").unstarted(sender::run);
    }

    /** @param namespace empty for all */
    public static RunArchive of(
            KubernetesClient client,
            OperatorConfig config,
            ForgeAccess forges,
            Caches caches,
            Optional<String> namespace,
            MeterRegistry meters,
            Clock clock) {
        if (config.archive() == null) {
            return RunArchive.NONE;
        }
        RunRecorder recorder = new RunRecorder(client, config, forges, caches, namespace, meters, clock);
        caches.agents().listen(recorder::agentChanged);
        try {
            recorder.archive.findService();
        } catch (IOException e) {
            LOG.warn("Runs start without the archive until it is found: {}", RunFailure.describe(e));
        }
        return recorder;
    }

    @Override
    public void start() {
        started = true;
        // A registry keeps the first gauge of a name, so the recorder of a start that failed must not have registered
        // one.
        Gauge.builder("postern.archive.pending", pending::size)
                .description("Runs whose latest state the archive does not have yet")
                .tag("run_namespace", namespace.orElse("*"))
                .register(meters);
        caches.agents().values().forEach(agent -> {
            if (agent.hasEnded()) {
                agentChanged(agent, true);
            } else if (agent.hasStarted()) {
                add(agent, RunSnapshot.Stage.RUNNING);
            }
        });
        namespace.ifPresent(readers::ensureIn);
        sending.start();
    }

    @Override
    public void stop() {
        sending.interrupt();
    }

    /** An ended Agent is not queued before {@link #start}, because the cache may still lack its Job. */
    private void agentChanged(Agent agent, boolean exists) {
        progress.agentChanged(agent, exists);
        String uid = agent.getMetadata().getUid();
        if (agent.hasEnded() && (started || !exists) && seenEnded.add(uid)) {
            add(agent, RunSnapshot.Stage.ENDED_OUTLINE);
        } else if (!exists && !agent.hasEnded()) {
            add(agent, RunSnapshot.Stage.DELETED);
        }
        if (!exists) {
            seenEnded.remove(uid);
        }
    }

    private void add(Agent agent, RunSnapshot.Stage stage) {
        pending.add(new RunSnapshot(agent, stage, null, caches.jobOf(agent).orElse(null)));
    }

    @Override
    public void launched(RunRequest request, ResolvedRun run, Job job) {
        pending.add(new RunSnapshot(
                request.agent(), RunSnapshot.Stage.RUNNING, Submissions.launchOf(request, run), CachedFields.job(job)));
    }

    @Override
    public void ended(Agent agent, AgentStatus status) {
        Agent whole = new Agent();
        whole.setMetadata(agent.getMetadata());
        whole.setSpec(agent.getSpec());
        whole.setStatus(status);
        agent.fault().ifPresent(whole::markFaulty);
        add(whole, RunSnapshot.Stage.ENDED);
    }

    @Override
    public void reportProgress() {
        progress.takeLasting()
                .forEach(agent ->
                        add(agent, agent.hasStarted() ? RunSnapshot.Stage.RUNNING : RunSnapshot.Stage.WAITING));
        try {
            if (archive.isAnswering()) {
                mirror.send();
            }
        } catch (IOException e) {
            LOG.debug("The archive did not answer: {}", RunFailure.describe(e));
        }
    }

    @Override
    public void campaignChanged(AgentCampaign campaign, List<CampaignRepo> repos) {
        mirror.campaignChanged(campaign, repos);
    }

    /** Closes the records of Agents that were deleted while no operator ran, and follows the pull requests. */
    @Override
    public void maintain() {
        try {
            closeRecordsOfDeletedAgents();
            endHolds();
            pullRequests.checkDue(namespace);
        } catch (IOException e) {
            LOG.debug("The archive did not answer: {}", RunFailure.describe(e));
        }
    }

    private void closeRecordsOfDeletedAgents() throws IOException {
        for (RunSummary run : archive.runs("/not-closed")) {
            if (isOurs(run) && agentOf(run).isEmpty() && !pending.contains(run.uid())) {
                archive.post(
                        "/runs/" + run.uid() + "/close",
                        List.of("the end of the run, since the Agent was deleted while no operator was running"));
            }
        }
    }

    /** Work stays held for as long as its Agent exists and awaits approval. Retention counts in days, so this need not run often. */
    private void endHolds() throws IOException {
        if (clock.instant().isBefore(nextCheckOfHolds)) {
            return;
        }
        for (RunSummary run : archive.runs("/held")) {
            if (isOurs(run)
                    && agentOf(run)
                            .filter(agent -> !agent.hasEnded() || agent.awaitsApproval())
                            .isEmpty()) {
                archive.post("/runs/" + run.uid() + "/end-hold", List.of());
            }
        }
        nextCheckOfHolds = clock.instant().plus(HOLD_CHECK_INTERVAL);
    }

    private boolean isOurs(RunSummary run) {
        return namespace.orElse(run.namespace()).equals(run.namespace());
    }

    private Optional<Agent> agentOf(RunSummary run) {
        return caches.agents()
                .find(run.namespace(), run.name())
                .filter(agent -> agent.getMetadata().getUid().equals(run.uid()));
    }

    @Override
    public Optional<ArchiveGrant> grant() {
        return archive.grant();
    }

    @Override
    public Optional<String> problem() {
        return archive.outage().or(sender::problem);
    }

    @Override
    public Catalog withDeletedAgents(Catalog live, String runNamespace) {
        return new CatalogWithArchive(live, archive.readerOf(runNamespace));
    }

    @Override
    public Optional<KeptWork> uploadedWork(Agent agent) {
        try {
            return archive.readerOf(agent.getMetadata().getNamespace())
                    .find(agent.getMetadata().getUid())
                    .map(RunRecord::work)
                    .map(work -> work.description().inArchive());
        } catch (ArchiveReader.Unavailable _) {
            return Optional.empty();
        }
    }

    @Override
    public boolean needsPodOf(Agent ended) {
        return archive.isAnswering() && isPendingWithin(MAX_WAIT_FOR_LOGS, ended);
    }

    @Override
    public boolean awaitsRecordOf(Agent ended) {
        return isPendingWithin(historyWait, ended);
    }

    private boolean isPendingWithin(Duration limit, Agent ended) {
        String completedAt = ended.getStatus().completedAt();
        return completedAt != null
                && pending.contains(ended.getMetadata().getUid())
                && clock.instant().isBefore(Instant.parse(completedAt).plus(limit));
    }
}
