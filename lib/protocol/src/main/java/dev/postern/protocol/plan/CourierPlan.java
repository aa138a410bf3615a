package dev.postern.protocol.plan;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.postern.common.net.NetworkSettings;
import dev.postern.protocol.command.ShellStep;
import dev.postern.protocol.remote.ForgeRef;
import dev.postern.protocol.remote.Remote;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the courier does.
 *
 * @param run the Agent's namespace and name
 * @param uid the Agent's uid, which distinguishes it from an earlier Agent of the same name
 * @param page the run's page; null unless the console has a public address
 * @param recipeRef the recipe's {@code ref}, a branch that the run may move
 * @param verifier null for a recipe without {@code verify}
 * @param hold whether approved work is kept, and not pushed
 * @param model the model's id, for the pull request; empty if it is not known
 * @param timeoutSeconds for checking the policy, and again for pushing and opening with all retries
 */
@RecordBuilder
public record CourierPlan(
        String run,
        String uid,
        @Nullable String page,
        Source source,
        Remote remote,
        @Nullable String recipeRef,
        Branches branches,
        PullRequest pullRequest,
        Commits commits,
        Policy policy,
        @Nullable Verifier verifier,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean hold,
        String model,
        NetworkSettings network,
        long timeoutSeconds) {
    public CourierPlan onBranches(Branches chosen) {
        return CourierPlanBuilder.builder(this).branches(chosen).build();
    }

    /** Where the work comes from. */
    @JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, property = "type")
    @JsonSubTypes({@JsonSubTypes.Type(FromSupervisor.class), @JsonSubTypes.Type(FromKeptWork.class)})
    public sealed interface Source {}

    /** @param resultTimeoutSeconds how long the courier waits for the agent's last result after the supervisor has connected */
    public record FromSupervisor(int port, long resultTimeoutSeconds, int maxRounds) implements Source {}

    /**
     * An earlier run's kept work, which is mounted from its Secret or downloaded from the archive.
     *
     * @param archivedRun the uid of that run; null if the work is in a Secret
     * @param omissions the work of that run that was not kept, which the pull request lists
     */
    public record FromKeptWork(
            @Nullable String secret,
            @Nullable String archivedRun,
            String start,
            String commit,
            @Nullable String withoutEdits,
            List<String> omissions,
            @Nullable Double costUsd)
            implements Source {}

    /**
     * @param timeoutSeconds the longest that the verifier may take for one commit
     * @param draftOnFailure whether work that fails its checks in the last round is opened as a draft
     */
    public record Verifier(
            int port, @Nullable ShellStep setup, List<ShellStep> checks, long timeoutSeconds, boolean draftOnFailure) {
        /** Returns the text of all its commands. */
        public String commands() {
            return Stream.concat(Stream.ofNullable(setup), checks.stream())
                    .flatMap(step -> step.commands().stream())
                    .collect(joining("\n"));
        }
    }

    /**
     * @param message for the commits that Postern makes; null for the default
     * @param signingKey a key of {@code agent-secrets}
     */
    public record Commits(
            Author author,
            @Nullable TextTemplate message,
            boolean signOff,
            @Nullable String signingKey,
            boolean signWithApp) {
        public static final Commits DEFAULT = new Commits(Author.DEFAULT, null, false, null, false);

        public boolean areSigned() {
            return signingKey != null || signWithApp;
        }
    }

    /**
     * @param mustBeOpen for a follow-up, which adds to a pull request and never opens another
     * @param foreign whether it is a person's pull request, of which the run changes nothing but the branch
     */
    public record PullRequest(
            ForgeRef target,
            TextTemplate title,
            TextTemplate body,
            boolean draft,
            List<String> labels,
            List<String> reviewers,
            boolean mustBeOpen,
            boolean foreign) {
        public boolean hasTeamReviewers() {
            return reviewers.stream().anyMatch(reviewer -> reviewer.contains("/"));
        }
    }
}
