package dev.postern.client.archive;

import dev.postern.crds.agent.Agent;
import dev.postern.crds.station.Station;
import dev.postern.planner.request.Catalog;
import dev.postern.protocol.archive.RunRecord;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.List;
import java.util.Optional;

/**
 * A catalog that also finds deleted Agents, by their name or their uid. Looking for an Agent that is not in the cluster throws
 * {@link ArchiveReader.Unavailable} if the archive cannot be asked.
 */
public record CatalogWithArchive(Catalog live, ArchiveReader archive) implements Catalog {
    @Override
    public <R extends HasMetadata> Optional<R> find(Class<R> type, String name) {
        return live.find(type, name);
    }

    @Override
    public List<Station> stations() {
        return live.stations();
    }

    @Override
    public Optional<Agent> agent(String name) {
        return live.agent(name)
                .map(agent -> ArchivedAgents.withArchivedWork(agent, archive))
                .or(() -> archive.find(name).map(this::agentOf));
    }

    /** A uid can lead to an Agent that still exists. */
    private Agent agentOf(RunRecord record) {
        return live.agent(record.summary().name())
                .filter(agent ->
                        agent.getMetadata().getUid().equals(record.summary().uid()))
                .map(agent -> ArchivedAgents.withArchivedWork(agent, archive))
                .orElseGet(() -> ArchivedAgents.of(record));
    }
}
