package dev.postern.planner.container;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.postern.common.net.Origin;
import dev.postern.common.text.Json;
import dev.postern.common.text.Text;
import dev.postern.planner.field.OptionalText;
import dev.postern.planner.run.ForgeTarget;
import dev.postern.planner.run.ResolvedAgent;
import dev.postern.planner.run.ResolvedDelivery;
import dev.postern.planner.run.ResolvedRun;
import dev.postern.protocol.archive.ArchiveAccess;
import dev.postern.protocol.archive.RunTicket;
import dev.postern.protocol.plan.CourierPlan;
import dev.postern.protocol.remote.Remote;
import io.fabric8.kubernetes.api.model.EnvVar;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gives each container that uploads to the archive a token of its own. Each method returns nothing without an archive. */
public final class ArchiveTokens {
    private static final String DOWNLOAD = "download";

    private ArchiveTokens() {}

    /** A token goes into a variable, because the agent and the checks could read a file. */
    public static Optional<PlanFile> planFile(RunContainer container, ResolvedRun run) {
        return accessOf(container, run).map(access -> new PlanFile(key(container), Json.write(access), null));
    }

    public static Optional<EnvVar> variable(RunContainer container, ResolvedRun run, String planSecret) {
        return Optional.ofNullable(run.archive())
                .filter(_ -> container.uploadsToArchive())
                .map(_ -> StationImage.fromSecret(ArchiveAccess.VARIABLE, planSecret, key(container)));
    }

    public static Optional<RunTicket> ticket(ResolvedRun run) {
        if (run.archive() == null) {
            return Optional.empty();
        }
        List<RunTicket.Token> tokens = new ArrayList<>();
        for (RunContainer container : RunContainers.all()) {
            accessOf(container, run).ifPresent(access -> {
                tokens.add(hashed(access.token(), container, null));
                Optional.ofNullable(access.downloadToken())
                        .ifPresent(token -> tokens.add(
                                hashed(token, container, archivedRun(run).orElseThrow())));
            });
        }
        ResolvedAgent agent = run.recipe().agent();
        Optional<ForgeTarget> target = Optional.ofNullable(run.delivery()).map(ResolvedDelivery::target);
        return Optional.of(new RunTicket(
                run.keptWork() == null
                        ? OptionalText.of(agent.cli().model())
                                .orElse(agent.models().id())
                        : "",
                target.map(found -> found.forge().apiUrl().toString()).orElse(""),
                target.map(found -> found.repo().toString())
                        .orElse(run.variables().getOrDefault("TARGET_REPO", ""))
                        .toLowerCase(Locale.ROOT),
                Optional.ofNullable(run.delivery())
                        .map(delivery -> delivery.pullRequest().title())
                        .filter(title -> title.slots().isEmpty())
                        .map(title -> Text.truncate(title.fill("", ""), 200))
                        .orElse(""),
                Optional.ofNullable(run.delivery())
                        .map(delivery -> reposOf(run, delivery))
                        .orElse(List.of()),
                tokens));
    }

    /** Nobody knows the repositories of submodules before they are cloned. */
    private static List<String> reposOf(ResolvedRun run, ResolvedDelivery delivery) {
        Origin server = Origin.of(delivery.remote().url());
        Stream<String> clones = run.recipe().repos().stream().flatMap(clone -> {
            Remote remote = clone.remote();
            String name = remote.name() != null && Origin.of(remote.url()).equals(server)
                    ? remote.name().toString()
                    : "another server";
            return clone.submodules() ? Stream.of(name, "submodules") : Stream.of(name);
        });
        return Stream.concat(Stream.of(delivery.target().repo().toString()), clones)
                .map(name -> name.toLowerCase(Locale.ROOT))
                .distinct()
                .toList();
    }

    private static Optional<ArchiveAccess> accessOf(RunContainer container, ResolvedRun run) {
        String uid = run.identity().uid();
        boolean downloads = container.name().equals(RunContainers.COURIER)
                && archivedRun(run).isPresent();
        return Optional.ofNullable(run.archive())
                .filter(_ -> container.uploadsToArchive() && container.isPartOf(run))
                .map(grant -> new ArchiveAccess(
                        grant.url(),
                        grant.token(uid, container.name()),
                        downloads ? grant.token(uid, DOWNLOAD) : null));
    }

    private static Optional<String> archivedRun(ResolvedRun run) {
        return Optional.ofNullable(run.keptWork()).map(CourierPlan.FromKeptWork::archivedRun);
    }

    private static RunTicket.Token hashed(String token, RunContainer container, @Nullable String readsRun) {
        return new RunTicket.Token(Text.sha256(token.getBytes(UTF_8)), container.name(), readsRun);
    }

    private static String key(RunContainer container) {
        return container.name() + "-archive.json";
    }
}
