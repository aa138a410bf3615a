package dev.postern.operator.spawner.issues.repos;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.postern.crds.Reason;
import dev.postern.crds.agent.Agent;
import dev.postern.crds.agent.AgentSource;
import dev.postern.crds.spawner.AgentSpawner;
import dev.postern.crds.spawner.Claim;
import dev.postern.crds.spawner.SpawnerStatus;
import dev.postern.crds.spawner.SpawnerStatus.RepoIssues;
import dev.postern.operator.spawner.SpawnerStore;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Shows one entry of a spawner's {@code status.repos} as the status of a spawner that has no other repository. It is for one poll. */
final class RepoStore implements SpawnerStore {

    private final SpawnerStore whole;
    private final ServedRepo repo;
    private final ToIntFunction<SpawnerStatus> runsIn;
    private final @Nullable Runnable turn;
    private volatile boolean hasStartedRun;

    /** A slow poll has lost its turn to another repository. Like a conflict, this is safe at any write. */
    static final class TurnLost extends RuntimeException {}

    /**
     * @param turn runs when the repository starts a run, of which it may start one; null if it may start none
     * @param runsIn counts the runs that take a place in {@code maxConcurrentRuns}
     */
    RepoStore(SpawnerStore whole, ServedRepo repo, @Nullable Runnable turn, ToIntFunction<SpawnerStatus> runsIn) {
        this.whole = whole;
        this.repo = repo;
        this.turn = turn;
        this.runsIn = runsIn;
    }

    boolean hasStartedRun() {
        return hasStartedRun;
    }

    @Override
    public String selectedRepositoryId() {
        return repo.id();
    }

    @Override
    public boolean hasTurn() {
        return turn != null && !hasStartedRun;
    }

    @Override
    public SpawnerStatus status() {
        SpawnerStatus status = whole.status();
        return status.viewOf(repo.entryIn(status));
    }

    @Override
    public void updateStatus(UnaryOperator<SpawnerStatus> change) {
        whole.updateStatus(status -> {
            RepoIssues before = repo.entryIn(status);
            SpawnerStatus view = change.apply(status.viewOf(before));
            RepoIssues after = new RepoIssues(before.id(), before.repository(), view.issues(), view.commands());
            SpawnerStatus next =
                    (after.equals(before) ? status : repo.withEntry(status, after)).withLastAgent(view.lastAgent());
            if (ServedRepo.runsOf(after) > ServedRepo.runsOf(before)) {
                if (runsIn.applyAsInt(status) >= issueSettings().maxConcurrentRuns()) {
                    throw new TurnLost();
                }
                hasStartedRun = true;
                requireNonNull(turn).run();
            }
            return next;
        });
    }

    @Override
    public Agent newAgent(String name, AgentSource source) {
        Agent agent = whole.newAgent(name, source);
        agent.setSpec(agent.getSpec().withRepo(repo.name()));
        return agent;
    }

    /** Another repository's Agent may be about to get its claim, so orphans are deleted for all repositories together. */
    @Override
    public Stream<Agent> cachedHeldAgents() {
        return Stream.empty();
    }

    @Override
    public Optional<String> readRecord(String name) {
        return whole.readRecord(recordName(name));
    }

    @Override
    public void writeRecord(String name, String text) {
        whole.writeRecord(recordName(name), text);
    }

    @Override
    public void deleteRecord(String name) {
        whole.deleteRecord(recordName(name));
    }

    private String recordName(String name) {
        return "repo-" + repo.id() + "-" + name;
    }

    @Override
    public AgentSpawner spawner() {
        return whole.spawner();
    }

    @Override
    public Optional<Agent> agent(String name) {
        return whole.agent(name);
    }

    @Override
    public Stream<Agent> cachedUnfinishedAgents() {
        return whole.cachedUnfinishedAgents();
    }

    @Override
    public void create(Agent agent) {
        whole.create(agent);
    }

    /** A claim gives up its place while its repository fails, so afterwards its Agent must wait for another. */
    @Override
    public void release(Agent agent) {
        if (hasStartedRun || hasFreePlace()) {
            whole.release(agent);
        }
    }

    /** The cache may not show the latest releases, so it is believed only if it shows no free place. */
    private boolean hasFreePlace() {
        int limit = issueSettings().maxConcurrentRuns();
        Set<String> claimed =
                whole.status().claims().filter(Claim::hasRun).map(Claim::agent).collect(toSet());
        Predicate<Agent> isAtWork = found -> !found.awaitsRelease()
                && !found.hasEnded()
                && claimed.contains(found.getMetadata().getName());
        return whole.cachedUnfinishedAgents().filter(isAtWork).count() < limit
                && claimed.stream()
                                .flatMap(name -> whole.agent(name).stream())
                                .filter(isAtWork)
                                .limit(limit)
                                .count()
                        < limit;
    }

    @Override
    public void cancel(Agent agent) {
        whole.cancel(agent);
    }

    @Override
    public void delete(Agent agent) {
        whole.delete(agent);
    }

    @Override
    public Stream<AgentSpawner> cachedOtherSpawners() {
        return whole.cachedOtherSpawners();
    }

    @Override
    public Optional<String> pageOf(String agent) {
        return whole.pageOf(agent);
    }

    @Override
    public String lastLineOfCourier(Agent agent) {
        return whole.lastLineOfCourier(agent);
    }

    @Override
    public void recordWarning(Reason reason, String key, String message) {
        whole.recordWarning(reason, key, message);
    }
}
