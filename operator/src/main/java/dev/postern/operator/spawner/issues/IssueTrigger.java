package dev.postern.operator.spawner.issues;

import dev.failsafe.RateLimiter;
import dev.postern.crds.agent.AgentSource;
import dev.postern.crds.spawner.AgentSpawner;
import dev.postern.operator.reconcile.BackgroundCalls;
import dev.postern.operator.reconcile.Health;
import dev.postern.operator.spawner.SpawnerStore;
import dev.postern.operator.spawner.Trigger;
import dev.postern.operator.spawner.TriggerContext;
import dev.postern.operator.spawner.TriggerResult;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Decides when a spawner's issues are polled. The polls run in the background, and this reports the latest one's result. */
public final class IssueTrigger implements Trigger {
    private static final int WOKEN_POLLS_PER_PERIOD = 10;
    private static final Duration WOKEN_PERIOD = Duration.ofSeconds(10);

    private final Clock clock;
    private final BackgroundCalls<AgentSpawner, TriggerResult> background;
    private final IssuePoller poller;

    /** The generation of the spec that the latest poll started with. It is null before the first poll. */
    private @Nullable Long polledGeneration;

    private Health health = new Health.Unknown();
    private Instant nextPoll = Instant.EPOCH;
    private volatile boolean agentFinished;
    private volatile boolean woken;

    /** A busy repository sends deliveries without end, and each poll may use the credential's quota. */
    private final RateLimiter<Object> wokenPolls =
            RateLimiter.burstyBuilder(WOKEN_POLLS_PER_PERIOD, WOKEN_PERIOD).build();

    public IssueTrigger(TriggerContext context) {
        this.clock = context.clock();
        this.background = context.background();
        this.poller = new IssuePoller(context);
    }

    @Override
    public TriggerResult reconcile(SpawnerStore store) {
        if (polledGeneration == null && !IssuePoller.hasWork(store)) {
            return TriggerResult.IDLE;
        }
        AgentSpawner spawner = store.spawner();
        background.take(spawner).ifPresent(this::remember);
        Long generation = spawner.getMetadata().getGeneration();
        if (!generation.equals(polledGeneration)) {
            health = new Health.Unknown();
            nextPoll = Instant.EPOCH;
        }
        Instant now = clock.instant();
        if (!background.isPending(spawner)) {
            if (!agentFinished && now.isBefore(nextPoll) && !(woken && wokenPolls.tryAcquirePermit())) {
                return new TriggerResult(health, woken ? Duration.ofSeconds(1) : Duration.between(now, nextPoll));
            }
            woken = false;
            agentFinished = false;
            polledGeneration = generation;
            nextPoll = now;
            background.takeOrStart(spawner, () -> poller.poll(store));
        }
        // The end of the poll causes the next reconcile.
        return new TriggerResult(health, TriggerResult.IDLE.recheckAfter());
    }

    private void remember(TriggerResult result) {
        health = result.health();
        nextPoll = clock.instant().plus(result.recheckAfter());
    }

    @Override
    public void onAgentFinished(AgentSource source) {
        if (source instanceof AgentSource.Issue) {
            agentFinished = true;
        }
    }

    @Override
    public void onWebhook() {
        woken = true;
    }

    @Override
    public void cleanUp(SpawnerStore store) {
        poller.cleanUp(store);
    }
}
