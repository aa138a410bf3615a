package dev.postern.planner.plan;

import static java.util.Objects.requireNonNull;

import dev.postern.common.net.NetworkSettings;
import dev.postern.common.text.Json;
import dev.postern.crds.OutputSpec;
import dev.postern.crds.Reason;
import dev.postern.planner.problem.Refusal;
import dev.postern.planner.resolve.RunRequest;
import dev.postern.planner.run.StationVolumes;
import dev.postern.planner.validate.Addresses;
import dev.postern.planner.validate.ArgumentLimits;
import dev.postern.protocol.plan.InitPlan;
import dev.postern.protocol.plan.PodPaths;
import dev.postern.protocol.plan.SinkPlan;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.VolumeMount;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The recipe's HTTP and file sinks. Each container has the volume of a file sink at a place of its own. */
public record SinkPlans(SinkPlan.Source source, List<SinkPlan.Http> http, List<File> files, NetworkSettings network) {
    /**
     * @param mount how the agent's container has the volume
     * @param path relative to that
     */
    public record File(VolumeMount mount, Path path) {}

    static SinkPlans of(RunRequest run, List<InitPlan.Clone> clones, Container agent, NetworkSettings network)
            throws Refusal {
        List<SinkPlan.Http> http = new ArrayList<>();
        List<File> files = new ArrayList<>();
        for (OutputSpec.Sink sink : run.recipe().output().sinks()) {
            boolean isHttp = sink.type() == OutputSpec.Sink.Type.HTTP;
            boolean isFile = sink.type() == OutputSpec.Sink.Type.FILE;
            if (isHttp != RunRequest.given(sink.url()).isPresent()
                    || isFile != RunRequest.given(sink.path()).isPresent()
                    || (!isHttp && sink.headersSecret() != null)) {
                throw new Refusal(
                        Reason.INVALID_OUTPUT,
                        "output.sinks",
                        "in output.sinks, http takes url and headers_secret, file takes path, and stdout takes nothing");
            }
            if (isHttp) {
                http.add(new SinkPlan.Http(
                        Addresses.http("output.sinks", "the url of a sink", requireNonNull(sink.url())),
                        sink.headersSecret()));
            } else if (isFile) {
                files.add(file(OutputPlans.path("output.sinks", requireNonNull(sink.path())), clones, agent));
            }
        }
        SinkPlan.Source source = new SinkPlan.Source(
                run.name(),
                run.stationName(),
                run.spec().taskId(),
                run.agent().getMetadata().getNamespace());
        SinkPlans sinkPlans = new SinkPlans(source, http, files, network);
        if (!sinkPlans.isEmpty()) {
            ArgumentLimits.checked(
                    "output.sinks",
                    "the sinks' plan, with taskId and the chart's CA,",
                    SinkPlan.VARIABLE + "=" + Json.write(sinkPlans.forAgent()));
        }
        return sinkPlans;
    }

    private static File file(Path path, List<InitPlan.Clone> clones, Container agent) throws Refusal {
        if (clones.stream()
                .anyMatch(clone -> path.startsWith(PodPaths.POD.workspace().resolve(clone.path())))) {
            throw new Refusal(Reason.INVALID_OUTPUT, "output.sinks", "the file sink " + path + " is inside a repo");
        }
        return Stream.concat(agent.getVolumeMounts().stream(), StationVolumes.shared().stream())
                .filter(mount -> path.startsWith(StationVolumes.pathOf(mount)))
                .max(Comparator.comparingInt(
                        mount -> StationVolumes.pathOf(mount).getNameCount()))
                .filter(mount -> !Boolean.TRUE.equals(mount.getReadOnly())
                        && mount.getSubPathExpr() == null
                        && !path.equals(StationVolumes.pathOf(mount)))
                .map(mount -> new File(mount, StationVolumes.pathOf(mount).relativize(path)))
                .orElseThrow(() -> new Refusal(
                        Reason.INVALID_OUTPUT,
                        "output.sinks",
                        "the file sink " + path + " is not inside /workspace, /tmp, " + StationVolumes.HOME
                                + " or a volume that the Station's agent mounts writable and without subPathExpr"));
    }

    public boolean isEmpty() {
        return http.isEmpty() && files.isEmpty();
    }

    public List<String> keys() {
        return http.stream()
                .flatMap(sink -> Stream.ofNullable(sink.headersKey()))
                .distinct()
                .toList();
    }

    public SinkPlan forAgent() {
        return plan(index -> StationVolumes.pathOf(files.get(index).mount()));
    }

    public SinkPlan forInitAndCourier() {
        return plan(PodPaths.POD::sinkVolume);
    }

    private SinkPlan plan(IntFunction<Path> volume) {
        return new SinkPlan(
                source,
                http,
                IntStream.range(0, files.size())
                        .mapToObj(index -> new SinkPlan.File(
                                volume.apply(index).toString(),
                                files.get(index).path().toString()))
                        .toList(),
                network);
    }
}
