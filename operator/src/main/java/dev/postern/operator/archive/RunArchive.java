package dev.postern.operator.archive;

import dev.postern.crds.agent.Agent;
import dev.postern.crds.agent.AgentStatus;
import dev.postern.crds.campaign.AgentCampaign;
import dev.postern.crds.campaign.CampaignRepo;
import dev.postern.planner.field.ArchiveGrant;
import dev.postern.planner.request.Catalog;
import dev.postern.planner.request.RunRequest;
import dev.postern.planner.run.ResolvedRun;
import dev.postern.protocol.event.KeptWork;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import java.util.List;
import java.util.Optional;

/** What the rest of the operator needs of the archive. The defaults are for an installation that has none. */
public interface RunArchive {
    RunArchive NONE = new RunArchive() {};

    /** Call this once the caches are filled. */
    default void start() {}

    default void stop() {}

    /** Call this every few seconds. */
    default void maintain() {}

    /** Call this every second. It sends what the console shows of the present state. */
    default void reportProgress() {}

    default void campaignChanged(AgentCampaign campaign, List<CampaignRepo> repos) {}

    default Optional<ArchiveGrant> grant() {
        return Optional.empty();
    }

    /** Returns why the archive does not take the operator's reports at present. */
    default Optional<String> problem() {
        return Optional.empty();
    }

    /** Returns a catalog that also finds deleted Agents. */
    default Catalog withDeletedAgents(Catalog live, String namespace) {
        return live;
    }

    /** Returns the last work that a run's courier uploaded; empty also if the archive does not answer. */
    default Optional<KeptWork> uploadedWork(Agent agent) {
        return Optional.empty();
    }

    default void launched(RunRequest request, ResolvedRun run, Job job) {}

    /** The cache keeps only an outline of an Agent that has ended, so the whole is passed here. */
    default void ended(Agent agent, AgentStatus status) {}

    /** Whether the logs of an Agent that has just ended are about to be copied. */
    default boolean needsPodOf(Agent ended) {
        return false;
    }

    /** Whether history should not delete this Agent yet. */
    default boolean awaitsRecordOf(Agent ended) {
        return false;
    }
}
