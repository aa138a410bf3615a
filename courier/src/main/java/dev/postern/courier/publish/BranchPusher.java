package dev.postern.courier.publish;

import dev.postern.common.RunFailure;
import dev.postern.forge.PushRejection;
import dev.postern.forge.auth.Credential;
import dev.postern.forge.auth.CredentialSession;
import dev.postern.forge.http.TransientFailure;
import dev.postern.forge.registry.ForgeKinds;
import dev.postern.protocol.plan.CourierPlan;
import java.time.Duration;
import org.eclipse.jgit.lib.ObjectId;

/** Pushes one commit to the run's branch, and tries again after the rejections that need not be final. */
record BranchPusher(
        CourierPlan plan, GitRemote remote, PushCancellation cancellation, ObjectId commit, boolean hasPullRequest) {
    void push(PushCredentialReader.Sessions sessions) throws RunFailure {
        try {
            sessions.forPush().run(this::pushOnce);
        } catch (GitRemote.Rejected rejected) {
            CredentialSession next = switch (classify(rejected)) {
                case FINAL -> throw rejected;
                case TRANSIENT -> sessions.forPush();
                case WORKFLOWS_FORBIDDEN, WORKFLOWS_UNDECIDED -> sessions.forWorkflows();
            };
            next.run(this::pushAgain);
        }
    }

    private void pushAgain(Credential credential) throws RunFailure {
        try {
            pushOnce(credential);
        } catch (GitRemote.Rejected rejected) {
            throw switch (classify(rejected)) {
                case FINAL -> rejected;
                case TRANSIENT, WORKFLOWS_UNDECIDED -> new TransientFailure(rejected.explanation(), Duration.ZERO);
                case WORKFLOWS_FORBIDDEN ->
                    new RunFailure(
                            rejected.explanation()
                                    + "; a branch also needs that permission if the base has changed a workflow since the branch began, so grant it and redeliver, or retry the run");
            };
        }
    }

    private PushRejection classify(GitRemote.Rejected rejected) {
        return ForgeKinds.byId(plan.pullRequest().target().kind()).classifyPushRejection(rejected.explanation());
    }

    private void pushOnce(Credential credential) throws RunFailure {
        GitRemote.Tips tips = remote.tips(credential, plan.branches());
        boolean alreadyPushed = commit.equals(tips.head());
        plan.branches().checkNotDefault(tips.defaultBranch());
        if (tips.head() != null && !hasPullRequest && !alreadyPushed) {
            plan.branches().checkMayTakeOver(plan.recipeRef());
        }
        cancellation.beginPush();
        if (!alreadyPushed) {
            remote.push(credential, commit, plan.branches(), tips);
        }
    }
}
