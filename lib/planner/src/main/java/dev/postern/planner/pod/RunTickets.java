package dev.postern.planner.pod;

import dev.postern.common.net.Origin;
import dev.postern.common.text.Text;
import dev.postern.planner.container.ArchiveTokens;
import dev.postern.planner.field.OptionalText;
import dev.postern.planner.run.ResolvedAgent;
import dev.postern.planner.run.ResolvedDelivery;
import dev.postern.planner.run.ResolvedRun;
import dev.postern.protocol.archive.RunTicket;
import dev.postern.protocol.plan.TextTemplate;
import dev.postern.protocol.remote.Remote;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Describes a run for the archive, in an annotation of its Job. */
final class RunTickets {
    private static final int MAX_TITLE_CHARS = 200;

    private RunTickets() {}

    static RunTicket of(ResolvedRun run) {
        ResolvedDelivery delivery = run.delivery();
        if (delivery == null) {
            String repo = run.variables().getOrDefault("TARGET_REPO", "");
            return new RunTicket(
                    model(run), "", repo.toLowerCase(Locale.ROOT), "", List.of(), ArchiveTokens.hashes(run));
        }
        return new RunTicket(
                model(run),
                delivery.target().forge().apiUrl().toString(),
                delivery.target().repo().toString().toLowerCase(Locale.ROOT),
                fixedTitle(delivery.pullRequest().title()),
                repos(run, delivery),
                ArchiveTokens.hashes(run));
    }

    private static String model(ResolvedRun run) {
        ResolvedAgent agent = run.recipe().agent();
        return run.keptWork() == null
                ? OptionalText.of(agent.cli().model()).orElse(agent.models().id())
                : "";
    }

    /** Returns the empty text if the agent has yet to write a part of the title. */
    private static String fixedTitle(TextTemplate title) {
        return title.slots().isEmpty() ? Text.truncate(title.fill("", ""), MAX_TITLE_CHARS) : "";
    }

    /** Submodules are not known before the clone. They and the repositories of other servers get a text that is no repository's name. */
    private static List<String> repos(ResolvedRun run, ResolvedDelivery delivery) {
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
}
