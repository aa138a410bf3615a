package dev.postern.crds.campaign;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.kubernetes.api.model.Condition;
import java.util.Collection;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonClassDescription("The progress of the campaign. The command kubectl agent campaign status shows each repository.")
public record CampaignStatus(
        @JsonPropertyDescription(
                "The conditions Ready, Reconciling and Stalled. A campaign is ready when it has no run left to start or to wait for.")
        List<Condition> conditions,

        @JsonPropertyDescription("The metadata.generation that this status describes.") @Nullable
        Long observedGeneration,

        @JsonPropertyDescription("The number of repositories in each state.") @Nullable
        Counts counts,

        @JsonPropertyDescription("The cost of the runs that have ended, in US dollars.")
        double costUsd,

        @JsonPropertyDescription("The number of AgentCampaignSlices that store the state of each repository.")
        int slices) {

    public static final CampaignStatus NONE = new CampaignStatus(List.of(), null, null, 0, 0);

    public CampaignStatus {
        conditions = requireNonNullElse(conditions, List.of());
    }

    public record Counts(
            @JsonPropertyDescription("A run is waiting for its turn.")
            int pending,

            @JsonPropertyDescription("A run is in progress.")
            int running,

            @JsonPropertyDescription("The change is waiting for approval.")
            int held,

            @JsonPropertyDescription("The agent found nothing to change.")
            int unchanged,

            @JsonPropertyDescription("The latest run has failed, or the repository cannot have a run.")
            int failed,

            @JsonPropertyDescription("The pull request is open.")
            int open,

            @JsonPropertyDescription("The pull request has been merged.")
            int merged,

            @JsonPropertyDescription("The pull request has been closed without a merge.")
            int closed) {

        public static Counts of(Collection<CampaignRepo> repos) {
            Map<CampaignRepo.State, Integer> counts = new EnumMap<>(CampaignRepo.State.class);
            repos.stream().filter(CampaignRepo::isShown).forEach(repo -> counts.merge(repo.state(), 1, Integer::sum));
            ToIntFunction<CampaignRepo.State> count = state -> counts.getOrDefault(state, 0);
            return new Counts(
                    count.applyAsInt(CampaignRepo.State.PENDING),
                    count.applyAsInt(CampaignRepo.State.RUNNING),
                    count.applyAsInt(CampaignRepo.State.HELD),
                    count.applyAsInt(CampaignRepo.State.UNCHANGED),
                    count.applyAsInt(CampaignRepo.State.FAILED),
                    count.applyAsInt(CampaignRepo.State.OPEN),
                    count.applyAsInt(CampaignRepo.State.MERGED),
                    count.applyAsInt(CampaignRepo.State.CLOSED));
        }

        public int in(CampaignRepo.State state) {
            return switch (state) {
                case PENDING -> pending;
                case RUNNING -> running;
                case HELD -> held;
                case UNCHANGED -> unchanged;
                case FAILED -> failed;
                case OPEN -> open;
                case MERGED -> merged;
                case CLOSED -> closed;
            };
        }

        public int total() {
            return Stream.of(CampaignRepo.State.values()).mapToInt(this::in).sum();
        }

        /** Such as "3 pending, 1 running, 8 open". */
        public String describe() {
            return Stream.of(CampaignRepo.State.values())
                    .filter(state -> in(state) > 0)
                    .map(state -> in(state) + " " + state.lowerCase())
                    .collect(joining(", "));
        }
    }
}
