package dev.postern.operator.spawner.issues.claims;

import dev.postern.common.text.Json;
import dev.postern.crds.agent.AgentSource;
import dev.postern.crds.spawner.Claim;
import dev.postern.crds.spawner.ClaimBuilder;
import dev.postern.crds.spawner.SpawnerSpec;
import dev.postern.crds.spawner.SpawnerStatus;
import dev.postern.forge.IssueTracker;
import dev.postern.operator.spawner.SpawnerStore;
import dev.postern.planner.metadata.ObjectNames;
import dev.postern.protocol.remote.RepoName;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The claims in a spawner's status, and the conversation of each. A conversation is stored before the claim that refers to it. */
public record Claims(SpawnerStore store, IssueTracker tracker, RepoName repo, SpawnerSpec.Issues spec) {
    public List<Claim> all() {
        return store.status().issues();
    }

    public List<Claim> active() {
        return all().stream().filter(Claim::hasRun).toList();
    }

    public boolean canStartAnother() {
        return active().size() < spec.maxConcurrentRuns() && store.hasTurn();
    }

    public Optional<Claim> find(long issue) {
        return all().stream().filter(claim -> claim.number() == issue).findFirst();
    }

    public StatusLimits limits() {
        return new StatusLimits(store);
    }

    public SpawnerComments comments() {
        return new SpawnerComments(tracker, store, spec);
    }

    /**
     * The Agent's name follows from the label's event or from the comment, so neither ever leads to two Agents.
     *
     * @param cause the id of that event or comment
     */
    public Claim newClaim(long number, String cause, Instant at, String title) {
        return ClaimBuilder.builder()
                .number(number)
                .step(Claim.Step.QUEUED)
                .firstAgent(store.spawner().getMetadata().getName() + "-issue-" + number + "-"
                        + ObjectNames.hash(repo + cause).substring(0, 6))
                .title(title)
                .workingLabel(spec.workingLabel())
                .labelledAt(at.toString())
                .build();
    }

    /** A spawner that does not watch its issues stores no conversation, so its Agent is then the only record of the text. */
    public Conversation conversationOf(Claim claim) {
        Conversation stored = store.readRecord(recordName(claim.number()))
                .flatMap(json -> Json.parse(json, Conversation.class))
                .orElseGet(() -> fromAgent(claim));
        return stored.withRequests(stored.requests(
                Stream.concat(claim.pending().stream(), claim.taken().stream()).toList()));
    }

    private Conversation fromAgent(Claim claim) {
        Conversation empty = Conversation.EMPTY.withTitle(claim.title());
        return store.agent(claim.agent())
                .or(() -> store.agent(claim.firstAgent()))
                .map(agent -> AgentSource.of(agent) instanceof AgentSource.Issue issue ? issue : null)
                .map(issue -> empty.with()
                        .body(issue.body())
                        .url(issue.url())
                        .attachments(issue.context().attachments())
                        .build())
                .orElse(empty.withBody("(The issue's text is no longer available.)"));
    }

    public void save(long issue, Conversation conversation) {
        if (spec.watches()) {
            store.writeRecord(recordName(issue), Json.write(conversation));
        }
    }

    public void save(Claim claim) {
        store.updateStatus(status -> withClaim(status, claim));
    }

    /** A claim keeps its place, so those that wait are served in the order in which they came. */
    public static SpawnerStatus withClaim(SpawnerStatus status, Claim claim) {
        List<Claim> claims = new ArrayList<>(status.issues());
        claims.replaceAll(other -> other.number() == claim.number() ? claim : other);
        if (!claims.contains(claim)) {
            claims.add(claim);
        }
        return (claim.step() == Claim.Step.WORKING ? status.withLastAgent(claim.agent()) : status).withIssues(claims);
    }

    public void remove(Claim claim) {
        remove(store, claim);
    }

    public static void remove(SpawnerStore store, Claim claim) {
        store.deleteRecord(recordName(claim.number()));
        store.updateStatus(status -> status.withIssues(status.issues().stream()
                .filter(other -> other.number() != claim.number())
                .toList()));
    }

    private static String recordName(long issue) {
        return "issue-" + issue;
    }
}
