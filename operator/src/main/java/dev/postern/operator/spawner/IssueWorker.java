package dev.postern.operator.spawner;

import static java.util.stream.Collectors.toSet;

import dev.postern.common.RunFailure;
import dev.postern.crds.Agent;
import dev.postern.crds.AgentSource;
import dev.postern.crds.Claim;
import dev.postern.crds.SpawnerSpec;
import dev.postern.forge.IssueTracker;
import dev.postern.forge.http.TransientFailure;
import dev.postern.forge.http.Unauthorized;
import dev.postern.planner.metadata.ObjectNames;
import dev.postern.protocol.plan.RepoName;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Polls one repository. It lives between polls only to spare requests: all that must survive is in the spawner's status. */
final class IssueWorker {
    private final IssueTracker tracker;
    private final RepoName repo;

    /** Those whose label starts nothing, which need no second look until they change. */
    private final Set<IssueTracker.IssueSummary> passedOver = new HashSet<>();

    /** Those that the forge listed with the label, but without a record of its labelling. */
    private final Set<IssueTracker.IssueSummary> unrecorded = new HashSet<>();

    private final IgnoredRequests ignored;
    private List<String> createdLabels = List.of();

    IssueWorker(IssueTracker tracker, RepoName repo) {
        this.tracker = tracker;
        this.repo = repo;
        this.ignored = new IgnoredRequests(repo);
    }

    private interface Step {
        void run() throws RunFailure;
    }

    /** One issue that cannot be served holds up no other; the first such failure is thrown at the end. */
    void poll(SpawnerStore store, SpawnerSpec.Issues spec, boolean startNew) throws RunFailure {
        Claims claims = new Claims(store, tracker, spec);
        List<RunFailure> failures = new ArrayList<>();
        claims.removeOrphans();
        for (Claim claim : claims.all()) {
            attempt(failures, () -> claims.advance(claim));
        }
        if (startNew) {
            createLabels(spec);
            for (Claim claim : claims.all()) {
                if (claim.step() == Claim.Step.WATCHING && claims.hasRoom()) {
                    attempt(failures, () -> new FollowUps(claims, repo, ignored).check(claim));
                }
            }
            List<IssueTracker.IssueSummary> ready = tracker.listLabelled(spec.label());
            forgetAllBut(ready, claims);
            for (IssueTracker.IssueSummary issue : ready) {
                boolean busy = claims.all().stream()
                        .anyMatch(claim -> claim.number() == issue.number() && claim.step() != Claim.Step.WATCHING);
                if (claims.hasRoom() && !busy && !passedOver.contains(issue)) {
                    attempt(failures, () -> consider(issue, claims));
                }
            }
        }
        if (!failures.isEmpty()) {
            throw failures.getFirst();
        }
    }

    /** For a spawner that is going away with its Agents. */
    void abandon(SpawnerStore store, SpawnerSpec.Issues spec) throws RunFailure {
        Claims claims = new Claims(store, tracker, spec);
        for (Claim claim : claims.all()) {
            if (store.agent(claim.agent()).filter(Agent::hasEnded).isPresent()) {
                claims.advance(claim);
            } else if (claim.step() != Claim.Step.WATCHING) {
                claims.block(claim, "the AgentSpawner was deleted");
            }
        }
    }

    private static void attempt(List<RunFailure> failures, Step step) throws RunFailure {
        try {
            step.run();
        } catch (TransientFailure | Unauthorized e) {
            throw e;
        } catch (RunFailure e) {
            failures.add(e);
        }
    }

    private void forgetAllBut(List<IssueTracker.IssueSummary> ready, Claims claims) {
        passedOver.retainAll(Set.copyOf(ready));
        unrecorded.retainAll(Set.copyOf(ready));
        ignored.forgetAllBut(Stream.concat(
                        ready.stream().map(IssueTracker.IssueSummary::number),
                        claims.all().stream().map(Claim::number))
                .collect(toSet()));
    }

    private void createLabels(SpawnerSpec.Issues spec) throws RunFailure {
        List<String> labels = List.of(spec.label(), spec.workingLabel(), spec.blockedLabel());
        if (!labels.equals(createdLabels)) {
            tracker.createMissingLabels(labels);
            createdLabels = labels;
        }
    }

    private void consider(IssueTracker.IssueSummary issue, Claims claims) throws RunFailure {
        String label = claims.spec().label();
        if (issue.pullRequest()) {
            String actor = tracker.lastLabelledBy(issue.number(), label);
            ignored.label(
                    claims.desk(), issue.number(), "by-" + actor, label, actor, "that is a pull request, not an issue");
            passedOver.add(issue);
            return;
        }
        Optional<IssueTracker.LabelledIssue> found = tracker.findLabelled(issue.number(), label);
        if (found.isEmpty()) {
            // The first time, the label may just have come off, or its record may be late.
            if (!unrecorded.add(issue)) {
                ignored.label(
                        claims.desk(),
                        issue.number(),
                        "unrecorded",
                        label,
                        "",
                        "the forge has no record of who added it. Take the label off and add it again");
            }
            return;
        }
        IssueTracker.LabelledIssue labelling = found.get();
        Consumer<String> ignoreBecause =
                why -> ignored.label(claims.desk(), issue.number(), labelling.id(), label, labelling.actor(), why);
        IssueTracker.Access access = tracker.access(labelling.actor());
        if (!access.canWrite()) {
            ignoreBecause.accept(access.reason());
            passedOver.add(issue);
        } else if (labelling.edited()) {
            ignoreBecause.accept("the issue was edited or updated afterwards");
            claims.say(
                    issue.number(),
                    "edited-" + labelling.id(),
                    "This issue was edited or updated after it got the label `" + label
                            + "`, so Postern has taken the label off. Read it as it is now, and add the label again.");
            tracker.removeLabel(issue.number(), label);
        } else {
            String agent = claims.desk().spawner().getMetadata().getName() + "-issue-" + issue.number() + "-"
                    + ObjectNames.hash(repo + labelling.id()).substring(0, 6);
            Claim claim = new Claim(
                    issue.number(),
                    Claim.Step.CLAIMING,
                    agent,
                    HiddenTextStripper.line(labelling.title()),
                    claims.spec().workingLabel(),
                    labelling.at().toString(),
                    0,
                    null,
                    0,
                    List.of());
            try {
                claims.start(
                        claim, source(repo, claim, HiddenTextStripper.markdown(labelling.body()), labelling.url()));
            } catch (BoundedMarkdown.TooLarge e) {
                ignoreBecause.accept("the text of the issue is " + e.getMessage());
                claims.say(
                        issue.number(),
                        "too-large-" + labelling.id(),
                        "The text of this issue is " + e.getMessage()
                                + ", so Postern has taken the label off. Shorten it, and add the label again.");
                tracker.removeLabel(issue.number(), label);
            }
        }
    }

    static AgentSource.Issue source(RepoName repo, Claim claim, String body, String url) {
        return new AgentSource.Issue(claim.number(), repo.toString(), claim.title(), body, url, null);
    }
}
