package dev.postern.planner.container;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.postern.common.text.Json;
import dev.postern.common.text.Text;
import dev.postern.planner.run.ResolvedRun;
import dev.postern.protocol.archive.ArchiveAccess;
import dev.postern.protocol.archive.RunTicket;
import dev.postern.protocol.plan.CourierPlan;
import io.fabric8.kubernetes.api.model.EnvVar;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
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

    /** Returns the hash of each token of the run, by which the archive recognizes it. */
    public static List<RunTicket.Token> hashes(ResolvedRun run) {
        List<RunTicket.Token> tokens = new ArrayList<>();
        for (RunContainer container : RunContainers.all()) {
            accessOf(container, run).ifPresent(access -> {
                tokens.add(hashed(access.token(), container, null));
                if (access.downloadToken() != null) {
                    tokens.add(hashed(
                            access.downloadToken(), container, archivedRun(run).orElseThrow()));
                }
            });
        }
        return tokens;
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
