package dev.postern.operator.archive;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.postern.crds.agent.AgentStatus;
import dev.postern.crds.agent.DeliveryStatus;
import dev.postern.operator.agent.diagnosis.ClusterEvidence;
import dev.postern.operator.agent.diagnosis.Evidence;
import dev.postern.operator.agent.diagnosis.LatestEvents;
import dev.postern.operator.agent.diagnosis.PodState;
import dev.postern.operator.cache.InformerStore;
import dev.postern.planner.container.RunContainer;
import dev.postern.planner.container.RunContainers;
import dev.postern.protocol.archive.ArchiveAccess;
import dev.postern.protocol.archive.RunRecord;
import dev.postern.protocol.archive.RunSubmission;
import dev.postern.protocol.archive.StoredWork;
import dev.postern.protocol.event.Event;
import dev.postern.protocol.event.KeptFile;
import dev.postern.protocol.event.KeptWork;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Completes the record of a run that has ended with what its pod did not upload, and says what could not be found. */
record RecordCloser(KubernetesClient client, ArchiveClient archive, InformerStore<Pod> pods) {
    private static final int MAX_LOG_BYTES = 12 << 20;

    void close(RunSnapshot run, RunSubmission.Receipt receipt) throws IOException {
        AgentStatus status = run.status();
        Optional<PodState> pod = Optional.ofNullable(status.podName())
                .flatMap(name -> pods.find(run.namespace(), name))
                .map(found -> new PodState(found, false));
        Evidence logs = new ClusterEvidence(client, MAX_LOG_BYTES, new LatestEvents(), Optional::empty);
        List<String> missing = new ArrayList<>(missingFacts(run, receipt));
        for (String container : containersWithLogs(run, pod, receipt)) {
            completeLog(
                            run,
                            container,
                            part(receipt, container),
                            () -> pod.flatMap(found -> logs.log(found, container)))
                    .ifPresent(missing::add);
        }
        if (status.holdsKeptWork()) {
            completeWork(run, receipt, () -> pod.flatMap(found -> logs.log(found, RunContainers.COURIER)))
                    .ifPresent(missing::add);
        }
        archive.post("/runs/" + run.uid() + "/close", missing);
    }

    private static List<String> missingFacts(RunSnapshot run, RunSubmission.Receipt receipt) {
        boolean hasStarted = run.agent().hasStarted();
        List<String> missing = new ArrayList<>();
        if (run.stage() == RunSnapshot.Stage.ENDED_OUTLINE) {
            missing.add("most of the Agent, which was deleted before the archive could be reached");
        }
        if (run.stage().isDeleted() && (receipt.hasLaunch() || hasStarted)) {
            missing.add("the outcome and the cost, since the Agent was deleted before its run ended");
        }
        if (hasStarted && !receipt.hasLaunch()) {
            missing.add("the prompt and the recipe, since the archive could not be reached when the run started");
        }
        if (run.status().usageIncomplete()) {
            missing.add("the gateway's final count, so the cost may be higher");
        }
        return missing;
    }

    /** The pod of a deleted Agent is still writing, and uploads the rest itself. */
    private static List<String> containersWithLogs(
            RunSnapshot run, Optional<PodState> pod, RunSubmission.Receipt receipt) {
        String main = run.agent().getSpec().redeliver() == null ? RunContainers.AGENT : RunContainers.COURIER;
        return RunContainers.all().stream()
                .filter(container -> run.stage() == RunSnapshot.Stage.ENDED
                        && (container.hasLogForUsers() || container.uploadsToArchive()))
                .map(RunContainer::name)
                .filter(name -> part(receipt, name).isPresent()
                        || pod.map(found -> found.hasStarted(name))
                                .orElse(run.status().podName() != null
                                        && (name.equals(main) || name.equals(RunContainers.INIT))))
                .toList();
    }

    /** Returns what is still missing of the log. */
    private Optional<String> completeLog(
            RunSnapshot run, String container, Optional<RunRecord.Part> stored, Supplier<Optional<String>> podLog)
            throws IOException {
        if (stored.filter(RunRecord.Part::complete).isPresent()) {
            return Optional.empty();
        }
        Optional<String> read = podLog.get();
        String log = read.or(() ->
                        Optional.ofNullable(run.status().output()).filter(_ -> container.equals(RunContainers.AGENT)))
                .orElse("");
        byte[] bytes = Stream.of(log.split("(?<=\n)"))
                .filter(line -> !Event.isAboutKeptWork(line))
                .collect(joining())
                .getBytes(UTF_8);
        // A log that does not begin with an event has been rotated or cut.
        boolean whole = read.isPresent() && (log.isEmpty() || log.startsWith("{\"kind\":"));
        long storedBytes = stored.map(RunRecord.Part::bytes).orElse(0L);
        if (bytes.length >= storedBytes && (whole || bytes.length > storedBytes)) {
            archive.call(http -> http.post(
                    "/operator/runs/" + run.uid() + "/logs/" + container + "?complete=" + whole,
                    bytes.length,
                    out -> out.write(bytes)));
            return whole
                    ? Optional.empty()
                    : Optional.of("the beginning of the log of the container " + container
                            + ", which the node no longer had");
        }
        return Optional.of((storedBytes > 0 ? "the end of " : "") + "the log of the container " + container
                + (storedBytes >= ArchiveAccess.MAX_PART_BYTES - ArchiveAccess.MAX_APPEND_BYTES
                        ? ", which exceeded its limit"
                        : ", which could not be read from the pod"));
    }

    /** The courier does not wait for the upload of work that fits into the Secret. Returns what is still missing of the work. */
    private Optional<String> completeWork(
            RunSnapshot run, RunSubmission.Receipt receipt, Supplier<Optional<String>> courierLog) throws IOException {
        DeliveryStatus.Undelivered work =
                requireNonNull(requireNonNull(run.status().delivery()).undelivered());
        if (work.archived()) {
            return receipt.workCommit() == null
                    ? Optional.of("the kept work, which was uploaded to an earlier database")
                    : Optional.empty();
        }
        boolean hasLargerCopy = part(receipt, RunRecord.Part.WORK)
                .filter(part -> part.bytes() > KeptWork.MAX_BUNDLE_BYTES)
                .isPresent();
        String log = courierLog.get().orElse("");
        if (hasLargerCopy
                && run.status().prUrl() == null
                && KeptFile.lastCopyIn(log).filter(KeptWork::trimmed).isPresent()) {
            return Optional.of(
                    "perhaps the last commits of the kept work, since the courier could not confirm its last upload");
        }
        return copyWork(run, log) || Objects.equals(work.commit(), receipt.workCommit())
                ? Optional.empty()
                : Optional.of((receipt.workCommit() == null ? "" : "the last state of ")
                        + "the kept work, which only the Agent's Secret has");
    }

    private boolean copyWork(RunSnapshot run, String courierLog) throws IOException {
        Optional<KeptWork> description = KeptFile.lastCopyIn(courierLog);
        Optional<byte[]> bundle = KeptFile.BUNDLE.readFrom(courierLog);
        if (description.isEmpty() || bundle.isEmpty()) {
            return false;
        }
        String summary = new String(KeptFile.SUMMARY.readFrom(courierLog).orElse(new byte[0]), UTF_8);
        StoredWork work = new StoredWork(description.get(), summary);
        byte[] bytes = bundle.get();
        archive.call(http -> {
            work.upload(http, "/operator/runs/" + run.uid() + "/work", bytes.length, out -> out.write(bytes));
            return work;
        });
        return true;
    }

    private static Optional<RunRecord.Part> part(RunSubmission.Receipt receipt, String name) {
        return receipt.parts().stream().filter(part -> part.name().equals(name)).findFirst();
    }
}
