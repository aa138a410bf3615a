package dev.postern.planner.resolve;

import static java.util.Objects.requireNonNull;

import dev.postern.crds.Reason;
import dev.postern.crds.definition.OutputSpec;
import dev.postern.planner.field.Addresses;
import dev.postern.planner.field.OptionalText;
import dev.postern.planner.problem.ListEntry;
import dev.postern.planner.problem.Problems;
import dev.postern.planner.problem.Rejection;
import dev.postern.planner.run.ResolvedSinks;
import dev.postern.planner.run.ResolvedStation;
import dev.postern.planner.run.StationVolumes;
import dev.postern.protocol.plan.InitPlan;
import dev.postern.protocol.plan.PodPaths;
import dev.postern.protocol.plan.SinkPlan;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Reads a recipe's HTTP and file sinks, and finds the volume that each file is on. */
record SinkResolver(ResolvedStation station, List<InitPlan.Clone> repos, Problems problems) {

    ResolvedSinks resolve(List<OutputSpec.Sink> sinks) {
        List<SinkPlan.Http> http = new ArrayList<>();
        List<ResolvedSinks.File> files = new ArrayList<>();
        // Without the agent's container, nothing is known about the volumes that it mounts.
        boolean mountsAreKnown = !problems.has(Reason.NO_AGENT_CONTAINER);
        for (ListEntry<OutputSpec.Sink> entry : ListEntry.of("output.sinks", sinks)) {
            OutputSpec.Sink sink = entry.value();
            if (!hasFieldsOfItsType(sink)) {
                problems.add(
                        Reason.INVALID_OUTPUT,
                        entry.field(),
                        entry.field()
                                + " has the wrong fields for its type: http takes url and an optional headers_secret, file takes path, and stdout takes nothing");
            } else if (sink.type() == OutputSpec.Sink.Type.HTTP) {
                problems.attempt(() ->
                                Addresses.http(entry.field() + ".url", "the url of a sink", requireNonNull(sink.url())))
                        .ifPresent(url -> http.add(new SinkPlan.Http(url, sink.headersSecret())));
            } else if (sink.type() == OutputSpec.Sink.Type.FILE && mountsAreKnown) {
                problems.attempt(() -> file(entry.field() + ".path", requireNonNull(sink.path())))
                        .ifPresent(files::add);
            }
        }
        return new ResolvedSinks(http, files);
    }

    private static boolean hasFieldsOfItsType(OutputSpec.Sink sink) {
        boolean isHttp = sink.type() == OutputSpec.Sink.Type.HTTP;
        boolean isFile = sink.type() == OutputSpec.Sink.Type.FILE;
        return isHttp == OptionalText.of(sink.url()).isPresent()
                && isFile == OptionalText.of(sink.path()).isPresent()
                && (isHttp || sink.headersSecret() == null);
    }

    private ResolvedSinks.File file(String field, String text) throws Rejection {
        Path path = OutputResolver.absolutePath(field, text);
        if (repos.stream()
                .anyMatch(repo -> path.startsWith(PodPaths.POD.workspace().resolve(repo.path())))) {
            throw new Rejection(
                    Reason.INVALID_OUTPUT,
                    field,
                    "the file sink " + path
                            + " is inside a repo, where it could be committed: choose a path outside it");
        }
        return Stream.concat(station.agent().getVolumeMounts().stream(), StationVolumes.shared().stream())
                .filter(mount -> path.startsWith(StationVolumes.pathOf(mount)))
                .max(Comparator.comparingInt(
                        mount -> StationVolumes.pathOf(mount).getNameCount()))
                .filter(mount -> !Boolean.TRUE.equals(mount.getReadOnly())
                        && mount.getSubPathExpr() == null
                        && !path.equals(StationVolumes.pathOf(mount)))
                .map(mount -> new ResolvedSinks.File(
                        mount, StationVolumes.pathOf(mount).relativize(path)))
                .orElseThrow(() -> new Rejection(
                        Reason.INVALID_OUTPUT,
                        field,
                        "the file sink " + path + " is not inside a writable volume: put it under /workspace, /tmp, "
                                + StationVolumes.HOME
                                + " or a volume that the Station's agent mounts writable and without subPathExpr"));
    }
}
