package dev.postern.archive.console.view;

import dev.postern.crds.Reason;
import dev.postern.crds.campaign.CampaignRepo;
import dev.postern.protocol.archive.ResourceSummary;
import dev.postern.protocol.archive.RunSummary;
import java.util.Locale;

/** A state in a few words, with the class that gives it a colour and a shape. */
public record Badge(String label, Tone tone) {
    public enum Tone {
        OK,
        BAD,
        BUSY,
        WAITING,
        ATTENTION,
        MERGED,
        NEUTRAL;

        public String css() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public static Badge of(RunSummary run) {
        return switch (run.outcome()) {
            case WAITING -> new Badge("Waiting", Tone.WAITING);
            case RUNNING -> new Badge("Running", Tone.BUSY);
            case DELETED -> new Badge("Deleted", Tone.NEUTRAL);
            case SUCCEEDED ->
                has(run, Reason.WORK_HELD)
                        ? new Badge(run.held() ? "Held" : "Was held", run.held() ? Tone.ATTENTION : Tone.NEUTRAL)
                        : has(run, Reason.NO_NEW_COMMITS)
                                ? new Badge("No change", Tone.NEUTRAL)
                                : new Badge("Succeeded", Tone.OK);
            case FAILED ->
                has(run, Reason.CANCELLED) || has(run, Reason.REPLACED)
                        ? new Badge(run.reason(), Tone.NEUTRAL)
                        : new Badge("Failed", Tone.BAD);
        };
    }

    private static boolean has(RunSummary run, Reason reason) {
        return run.reason().equals(reason.value());
    }

    public static Badge of(CampaignRepo.State state) {
        return new Badge(
                Format.sentence(state.lowerCase()),
                switch (state) {
                    case PENDING -> Tone.WAITING;
                    case RUNNING -> Tone.BUSY;
                    case HELD -> Tone.ATTENTION;
                    case FAILED -> Tone.BAD;
                    case OPEN -> Tone.OK;
                    case MERGED -> Tone.MERGED;
                    case UNCHANGED, CLOSED -> Tone.NEUTRAL;
                });
    }

    public static Badge of(RunSummary.PullRequestState state) {
        return of(CampaignRepo.State.valueOf(state.name()));
    }

    public static Badge of(ResourceSummary object) {
        String reason = Format.words(object.reason());
        return switch (object.condition()) {
            case "Ready" ->
                object.key().kind().equals("AgentCampaign")
                        ? new Badge(
                                reason,
                                object.reason().equals(Reason.AWAITING_APPROVAL.value()) ? Tone.ATTENTION : Tone.OK)
                        : new Badge("Ready", Tone.OK);
            case "Reconciling" -> new Badge(reason, Tone.BUSY);
            case "Stalled" -> new Badge(reason, Tone.BAD);
            default -> new Badge("Not processed yet", Tone.WAITING);
        };
    }
}
