package dev.postern.archive.store;

import static java.util.stream.Collectors.toCollection;

import dev.postern.common.text.Json;
import dev.postern.crds.campaign.CampaignRepo;
import dev.postern.protocol.archive.ResourceSummary;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jdbi.v3.core.statement.Query;

/** The operator's summaries of the objects in the cluster. */
public record ResourceStore(Database database) {

    /** @param namespaceUids by name */
    public void put(List<ResourceSummary> summaries, Map<String, String> namespaceUids) {
        database.write(handle -> summaries.stream()
                .mapToInt(summary -> handle.execute(
                        """
        INSERT INTO resource (namespace, kind, name, namespace_uid, summary) VALUES (?, ?, ?, ?, ?)
        ON CONFLICT (namespace, kind, name) DO UPDATE SET namespace_uid = excluded.namespace_uid, summary = excluded.summary
        """,
                        summary.key().namespace(),
                        summary.key().kind(),
                        summary.key().name(),
                        namespaceUids.getOrDefault(summary.key().namespace(), ""),
                        Json.write(summary)))
                .sum());
    }

    /** Removes the summaries of objects that no longer exist, and returns the objects that have none. */
    public List<ResourceSummary.Key> reconcile(ResourceSummary.Inventory inventory) {
        Set<ResourceSummary.Key> stored = database.read(handle -> handle.createQuery(
                        "SELECT namespace, kind, name FROM resource WHERE namespace = COALESCE(:namespace, namespace)")
                .bind("namespace", inventory.namespace())
                .map((row, _) -> new ResourceSummary.Key(
                        row.getString("namespace"), row.getString("kind"), row.getString("name")))
                .collect(toCollection(HashSet::new)));
        List<ResourceSummary.Key> absent =
                inventory.keys().stream().filter(key -> !stored.contains(key)).toList();
        inventory.keys().forEach(stored::remove);
        if (!stored.isEmpty()) {
            database.write(handle -> stored.stream()
                    .mapToInt(key -> handle.execute(
                            "DELETE FROM resource WHERE namespace = ? AND kind = ? AND name = ?",
                            key.namespace(),
                            key.kind(),
                            key.name()))
                    .sum());
        }
        return absent;
    }

    public List<ResourceSummary> inNamespace(String namespaceUid, String kind) {
        return database.read(handle -> summaries(handle.select(
                "SELECT summary FROM resource WHERE namespace_uid = ? AND kind = ? ORDER BY name",
                namespaceUid,
                kind)));
    }

    /** Returns the campaigns that have a run in this scope. */
    public List<ResourceSummary> campaignsWithRunsIn(RunScope scope) {
        return database.read(handle -> summaries(scope.query(handle, """
        SELECT summary FROM resource WHERE kind = 'AgentCampaign' AND EXISTS (
            SELECT 1 FROM run WHERE run.namespace_uid = resource.namespace_uid AND run.campaign = resource.name AND <scope>)
        ORDER BY namespace, name
        """)));
    }

    /** @param campaign from one of the other methods, which decide who may see it */
    public List<CampaignRepo> reposOf(ResourceSummary campaign) {
        return database
                .read(handle -> summaries(handle.select(
                        "SELECT summary FROM resource WHERE namespace = ? AND kind = 'AgentCampaignSlice' AND name LIKE ?",
                        campaign.key().namespace(),
                        campaign.key().name() + "/%")))
                .stream()
                .flatMap(slice -> Stream.of(Json.MAPPER.convertValue(slice.details(), CampaignRepo[].class)))
                .toList();
    }

    private static List<ResourceSummary> summaries(Query query) {
        return query.mapTo(String.class).list().stream()
                .flatMap(json -> Json.parse(json, ResourceSummary.class).stream())
                .toList();
    }
}
