package dev.postern.cli.doctor;

import static java.util.Objects.requireNonNullElse;

import dev.postern.common.RunFailure;
import dev.postern.crds.ReadyStatus;
import dev.postern.crds.Reason;
import dev.postern.crds.agent.Agent;
import dev.postern.crds.budget.AgentBudget;
import dev.postern.crds.budget.BudgetStatus;
import dev.postern.crds.campaign.AgentCampaign;
import dev.postern.crds.campaign.CampaignStatus;
import dev.postern.crds.definition.AgentDefinition;
import dev.postern.crds.spawner.AgentSpawner;
import dev.postern.crds.spawner.SpawnerStatus;
import dev.postern.crds.station.Station;
import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Reports the objects that the operator says are not Ready.
 *
 * @param isChecked whether the name is that of a recipe or a Station that doctor was asked about
 */
public record ReadinessChecks(KubernetesClient client, Predicate<String> isChecked, CheckResults results) {
    /** An Agent with any other reason has ended, is at work, or waits for its turn. */
    private static final Set<Reason> NEEDS_ATTENTION = EnumSet.of(
            Reason.STATION_NOT_FOUND,
            Reason.RECIPE_NOT_FOUND,
            Reason.WAITING_FOR_BUDGET,
            Reason.QUOTA_EXHAUSTED,
            Reason.QUOTA_MISMATCH,
            Reason.JOB_NOT_CREATED,
            Reason.JOB_NAME_TAKEN,
            Reason.POD_NOT_CREATED,
            Reason.POD_NOT_SCHEDULED,
            Reason.CONTAINER_CANNOT_START,
            Reason.OPERATOR_ERROR);

    private static final Set<Reason> IN_PROGRESS =
            EnumSet.of(Reason.LISTING_REPOSITORIES, Reason.CANARY_RUNNING, Reason.IN_PROGRESS);

    private static final int MAX_AGENTS = 10;

    public void run() {
        checkAll(
                AgentDefinition.class,
                recipe -> recipe.getMetadata().getName(),
                recipe -> Optional.ofNullable(recipe.getStatus()).map(ReadyStatus::conditions));
        checkAll(
                Station.class,
                station -> station.getMetadata().getName(),
                station -> Optional.ofNullable(station.getStatus()).map(ReadyStatus::conditions));
        checkAll(
                AgentSpawner.class,
                spawner -> spawner.getSpec().stationRef(),
                spawner -> Optional.ofNullable(spawner.getStatus()).map(SpawnerStatus::conditions));
        results.checkSilently("the AgentCampaigns can be listed", this::checkCampaigns);
        results.checkSilently("the AgentBudgets can be listed", this::checkBudgets);
        results.checkSilently("no Agent is stuck", this::warnOfStuckAgents);
    }

    private <R extends HasMetadata> void checkAll(
            Class<R> kind, Function<R, String> subject, Function<R, Optional<List<Condition>>> conditions) {
        results.checkSilently("the " + HasMetadata.getKind(kind) + "s can be listed", () -> {
            for (R object : client.resources(kind).list().getItems()) {
                if (isChecked.test(subject.apply(object))) {
                    results.check(
                            "the " + object.getKind() + " "
                                    + object.getMetadata().getName() + " is Ready",
                            () -> checkReady(object, conditions.apply(object).orElse(List.of())));
                }
            }
        });
    }

    private static void checkReady(HasMetadata object, List<Condition> conditions) throws RunFailure {
        Condition ready = conditions.stream()
                .filter(condition -> "Ready".equals(condition.getType())
                        && Objects.equals(
                                condition.getObservedGeneration(),
                                object.getMetadata().getGeneration()))
                .findFirst()
                .orElseThrow(() -> CheckResults.Inconclusive.unknown("no operator has processed its current spec yet"));
        if (!"True".equals(ready.getStatus())) {
            throw new RunFailure(ready.getReason() + ": " + ready.getMessage());
        }
    }

    /** A campaign is not Ready for as long as it has runs to start. */
    private void checkCampaigns() {
        for (AgentCampaign campaign :
                client.resources(AgentCampaign.class).list().getItems()) {
            List<Condition> conditions = requireNonNullElse(campaign.getStatus(), CampaignStatus.NONE)
                    .conditions();
            if (isChecked.test(campaign.getSpec().stationRef())) {
                results.check(
                        "the AgentCampaign " + campaign.getMetadata().getName() + " is in progress or Ready", () -> {
                            if (conditions.stream()
                                    .noneMatch(condition -> Reason.parse(condition.getReason())
                                            .filter(IN_PROGRESS::contains)
                                            .isPresent())) {
                                checkReady(campaign, conditions);
                            }
                        });
            }
        }
    }

    private void checkBudgets() {
        List<AgentDefinition> recipes =
                client.resources(AgentDefinition.class).list().getItems();
        for (AgentBudget budget : client.resources(AgentBudget.class).list().getItems()) {
            List<Condition> conditions = Optional.ofNullable(budget.getStatus())
                    .map(BudgetStatus::conditions)
                    .orElse(List.of());
            results.check(
                    "the AgentBudget " + budget.getMetadata().getName() + " covers a recipe and is not used up", () -> {
                        checkReady(budget, conditions);
                        if (recipes.stream()
                                .noneMatch(recipe -> budget.getSpec()
                                        .covers(recipe.getMetadata().getLabels()))) {
                            throw CheckResults.Inconclusive.warning(
                                    "it limits nothing, because its selector matches the labels of no recipe");
                        }
                        if (!conditions.getFirst().getReason().equals(Reason.WITHIN_BUDGET.value())) {
                            throw CheckResults.Inconclusive.warning(
                                    conditions.getFirst().getMessage());
                        }
                    });
        }
    }

    private void warnOfStuckAgents() throws RunFailure {
        List<String> stuck = client.resources(Agent.class).list().getItems().stream()
                .filter(agent -> !agent.hasEnded()
                        && isChecked.test(agent.getSpec().stationRef())
                        && agent.reason().filter(NEEDS_ATTENTION::contains).isPresent())
                .limit(MAX_AGENTS)
                .map(agent -> agent.getMetadata().getName() + ": "
                        + agent.getStatus().conditions().getFirst().getMessage())
                .toList();
        if (!stuck.isEmpty()) {
            throw CheckResults.Inconclusive.warning(String.join("\n", stuck));
        }
    }
}
