package dev.postern.operator.campaign;

import dev.postern.client.repos.SelectedRepos;
import dev.postern.crds.campaign.CampaignRepo;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;

/** Brings a ledger into line with a selection. A repository that has had a run is never forgotten, so selecting it again starts no second one. */
record SelectionUpdate(CampaignLedger ledger) {

    void apply(SelectedRepos selection) {
        Map<String, String> idsByName = new HashMap<>();
        ledger.all().forEach(repo -> idsByName.put(repo.name().toLowerCase(Locale.ROOT), repo.id()));
        Map<String, SelectedRepos.Repo> byId = new LinkedHashMap<>();
        // A repository that the forge no longer shows keeps its row.
        selection
                .all()
                .forEach(repo -> byId.putIfAbsent(
                        repo.wasFound() ? repo.id() : idsByName.getOrDefault(repo.id(), repo.id()), repo));
        ledger.all().stream().filter(repo -> !byId.containsKey(repo.id())).forEach(this::drop);
        byId.forEach(this::select);
    }

    private void drop(CampaignRepo repo) {
        if (repo.agents() == 0) {
            ledger.remove(repo);
        } else {
            ledger.put(repo.withDropped(true));
        }
    }

    private void select(String id, SelectedRepos.Repo found) {
        String name = found.name().toString();
        CampaignRepo repo = ledger.find(id)
                .orElseGet(() -> CampaignRepo.notStarted(id, name))
                .withName(name);
        SelectedRepos.Obstacle obstacle = found.obstacle();
        ledger.put(
                repo.agents() > 0
                        ? repo.withDropped(obstacle != null)
                        : repo.withFailure(
                                obstacle == null ? null : RunResults.failure(obstacle.reason(), obstacle.message())));
    }
}
