package dev.postern.operator.agent.status;

import static dev.postern.operator.agent.diagnosis.FakeRun.START;
import static dev.postern.operator.agent.diagnosis.FakeRun.exited;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.common.text.Json;
import dev.postern.crds.Reason;
import dev.postern.operator.agent.diagnosis.FakeRun;
import dev.postern.operator.agent.diagnosis.PodState;
import dev.postern.operator.agent.diagnosis.RunState;
import dev.postern.protocol.event.Event;
import dev.postern.protocol.event.KeptFile;
import dev.postern.protocol.event.KeptWork;
import io.fabric8.kubernetes.api.model.Secret;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class KeptWorkStoreTest {
    private final FakeRun run = new FakeRun();
    private final List<Secret> created = new ArrayList<>();

    private final KeptWorkStore store = new KeptWorkStore(created::add);

    private RunState storeAfter(int seconds, RunState.Ended ended, PodState pod) {
        return store.store(ended, run.agent, pod, run, START.plusSeconds(seconds));
    }

    private void logCopy(KeptWork work) {
        run.logs.put(
                "courier",
                Json.write(KeptFile.BUNDLE.toChunks(new byte[3]).getFirst()) + "\n" + Json.write(new Event.Kept(work)));
    }

    @Test
    void keptWorkIsReportedOnlyOnceItIsStored() {

        Event.Delivery delivery =
                Event.Delivery.failed(Event.Delivery.Cause.REFUSED, "refused").withKept(KeptWork.of("start", "tip"));
        RunState.Ended ended =
                RunState.Ended.failed(Reason.DELIVERY_FAILED, "refused").withDelivery(delivery);
        PodState pod = run.pod(exited(1), exited(0));

        assertThat(storeAfter(0, ended, pod).reason()).isEqualTo(Reason.KEEPING_WORK);
        RunState.Ended lost = (RunState.Ended) storeAfter(120, ended, pod);
        assertThat(lost.delivery().kept())
                .isEqualTo(KeptWork.lost("the courier's log, which contains the work, is missing or incomplete"));

        run.logs.put(
                "courier",
                Json.write(KeptFile.BUNDLE.toChunks("abc".getBytes(UTF_8)).getFirst()) + "\n" + Json.write(delivery));
        assertThat(storeAfter(0, ended, pod)).isEqualTo(ended);
        assertThat(created).map(Secret::getData).containsExactly(Map.of("work.bundle", "YWJj", "summary", ""));
    }

    @Test
    void aCourierThatNeverReportedStillLeavesTheLastCopyThatItAnnounced() {
        KeptWork checkpoint = KeptWork.of("start", "tip");
        run.logs.put(
                "courier",
                Stream.of(
                                KeptFile.BUNDLE.toChunks("abc".getBytes(UTF_8)).getFirst(),
                                new Event.Kept(checkpoint),
                                KeptFile.BUNDLE
                                        .toChunks("later".getBytes(UTF_8))
                                        .getFirst())
                        .map(Json::write)
                        .collect(joining("\n")));
        RunState.Ended lost =
                RunState.Ended.failed(Reason.POD_DISRUPTED, "evicted").withDelivery(Event.Delivery.lost("evicted"));

        RunState stored = storeAfter(0, lost, run.pod(exited(137), exited(137)));

        assertThat(stored).isEqualTo(lost.withDelivery(lost.delivery().withKept(checkpoint)));
        assertThat(created).map(Secret::getData).containsExactly(Map.of("work.bundle", "YWJj", "summary", ""));
    }

    @Test
    void anEarlierCopyIsStoredOnlyAsALastResortAndUnderItsOwnCommit() {
        logCopy(KeptWork.of("start", "earlier"));
        RunState.Ended ended = RunState.Ended.failed(Reason.AGENT_FAILED, "x")
                .withDelivery(Event.Delivery.skipped("x").withKept(KeptWork.of("start", "tip")));
        PodState pod = run.pod(exited(1), exited(0));

        assertThat(storeAfter(0, ended, pod).reason()).isEqualTo(Reason.KEEPING_WORK);
        RunState.Ended stored = (RunState.Ended) storeAfter(120, ended, pod);

        assertThat(stored.delivery().kept().commit()).isEqualTo("earlier");
        assertThat(created).hasSize(1);
    }

    @Test
    void theLogOfAKilledCourierIsReadAgainIfTheKubeletDoesNotAnswer() {
        RunState.Ended lost =
                RunState.Ended.failed(Reason.DELIVERY_FAILED, "killed").withDelivery(Event.Delivery.lost("killed"));
        PodState pod = run.pod(exited(137), exited(0));
        assertThat(storeAfter(0, lost, pod)).isEqualTo(lost);

        run.logsAreReadable = false;

        assertThat(storeAfter(0, lost, pod).reason()).isEqualTo(Reason.KEEPING_WORK);
        assertThat(storeAfter(120, lost, pod)).isEqualTo(lost);
    }

    @Test
    void theStoredCopyIsReportedEvenIfTheLogLaterChangesOrVanishes() {
        RunState.Ended lost =
                RunState.Ended.failed(Reason.POD_DELETED, "gone").withDelivery(Event.Delivery.lost("gone"));
        RunState withFirst = lost.withDelivery(lost.delivery().withKept(KeptWork.of("start", "first")));
        PodState pod = run.pod(exited(137), exited(137));
        logCopy(KeptWork.of("start", "first"));
        storeAfter(0, lost, pod);

        logCopy(KeptWork.of("start", "second"));

        assertThat(storeAfter(5, lost, pod)).isEqualTo(withFirst);
        assertThat(store.withStoredWork(lost, run.agent)).contains(withFirst);
        assertThat(created).hasSize(1);
        store.agentChanged(run.agent, false);
        assertThat(store.withStoredWork(lost, run.agent)).isEmpty();
    }
}
