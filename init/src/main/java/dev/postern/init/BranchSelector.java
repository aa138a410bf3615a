package dev.postern.init;

import dev.postern.common.RunFailure;
import dev.postern.forge.http.TransientFailure;
import dev.postern.protocol.message.Checkout;
import dev.postern.protocol.plan.AgentBranch;
import dev.postern.protocol.plan.Branches;
import dev.postern.protocol.plan.InitPlan;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Decides which branch a run delivers to and where it starts, so that the push needs no force and the pull request
 * repeats nothing that was merged. If the name cannot be used, a generated name is replaced with another, and a name that
 * the user chose fails the run.
 *
 * @param existing the names of the remote's branches
 * @param freshStart the commit at which a run starts if it continues no branch: the recipe's ref, or the base
 */
record BranchSelector(
        InitPlan.Delivery delivery,
        WorkingCopy copy,
        Preflight preflight,
        Set<String> existing,
        String baseTip,
        String freshStart) {
    /** A commit's date comes from its author's clock, which may be wrong. */
    private static final Duration MAX_CLOCK_SKEW = Duration.ofDays(1);

    record Start(String branch, String commit) {}

    static Checkout checkOut(InitPlan.Delivery delivery, WorkingCopy copy, Preflight preflight) throws RunFailure {
        preflight.awaitRepositoryId();
        String baseTip = copy.baseTip(delivery.branches().base());
        BranchSelector selector = new BranchSelector(
                delivery, copy, preflight, copy.branchNames(), baseTip, resolveFreshStart(delivery, copy, baseTip));
        preflight.awaitChecks();
        Optional<AgentBranch> generated =
                AgentBranch.parse(delivery.branches().head()).filter(_ -> delivery.generatedBranch());
        Start start = generated.isPresent() ? selector.selectGenerated(generated.get()) : selector.selectNamed();
        Branches branches = delivery.branches().withHead(start.branch());
        if (!delivery.redelivery()) {
            branches.checkNotDefault(copy.defaultBranch().orElse(null));
            preflight.checkUnprotected(start.branch(), selector.existing().contains(start.branch()));
        }
        return copy.startBranch(branches, start.commit(), baseTip);
    }

    /** A redelivery's ref is not the recipe's, but the commit at which the earlier run started. */
    private static String resolveFreshStart(InitPlan.Delivery delivery, WorkingCopy copy, String baseTip)
            throws RunFailure {
        try {
            return copy.resolveRefOr(baseTip);
        } catch (RunFailure e) {
            throw !delivery.redelivery() || e instanceof TransientFailure
                    ? e
                    : new RunFailure(
                            "the repository lacks the commit that the kept work builds on, so push it to any branch from a clone that has it",
                            e);
        }
    }

    private Start selectGenerated(AgentBranch planned) throws RunFailure {
        String name = planned.name();
        List<AgentBranch> variants = existing.stream()
                .flatMap(branch -> AgentBranch.parse(branch).stream())
                .filter(planned::isVariantOf)
                .sorted(AgentBranch.OLDEST_FIRST.reversed())
                .toList();
        if (delivery.redelivery()) {
            return new Start(conflictingBranch(name).isEmpty() ? name : unusedName(planned, variants), freshStart);
        }
        if (!delivery.continueBranch()) {
            boolean usable = existing.contains(name) && copy.hasAncestor(freshStart, tip(name));
            return new Start(usable ? name : unusedName(planned, variants), freshStart);
        }
        for (AgentBranch variant : variants) {
            if (preflight.hasOpenPullRequest(variant.name()).orElse(delivery.mustBeOpen())) {
                return new Start(variant.name(), tip(variant.name()));
            }
        }
        if (delivery.mustBeOpen()) {
            throw new RunFailure(Branches.NO_LONGER_OPEN);
        }
        if (!variants.isEmpty()) {
            String latest = variants.getFirst().name();
            if (mergesSinceBranchPoint(latest).isEmpty()) {
                return new Start(latest, tip(latest));
            }
        }
        return new Start(unusedName(planned, variants), freshStart);
    }

    /** The name is numbered above all existing variants, so that a later run recognizes it as the latest. */
    private String unusedName(AgentBranch planned, List<AgentBranch> variants) {
        AgentBranch candidate = variants.isEmpty()
                ? planned
                : planned.numbered(variants.getFirst().leafNumber() + 1);
        while (existing.contains(candidate.folderName())) {
            candidate = candidate.inNextFolder();
        }
        while (conflictingBranch(candidate.name()).isPresent()) {
            candidate = candidate.numbered(candidate.leafNumber() + 1);
        }
        return candidate.name();
    }

    private Start selectNamed() throws RunFailure {
        String name = delivery.branches().head();
        Optional<String> conflict = conflictingBranch(name);
        if (conflict.isPresent()) {
            throw new RunFailure(
                    "the branch " + name + " cannot be created, because git does not allow it beside the branch "
                            + conflict.get() + ": choose another branch name");
        }
        if (delivery.redelivery() || (!existing.contains(name) && !delivery.mustBeOpen())) {
            return new Start(name, freshStart);
        }
        delivery.branches().checkNotDefault(copy.defaultBranch().orElse(null));
        boolean mayBeOpen =
                existing.contains(name) && preflight.hasOpenPullRequest(name).orElse(true);
        if (!mayBeOpen && delivery.mustBeOpen()) {
            throw new RunFailure(Branches.NO_LONGER_OPEN);
        }
        if (!mayBeOpen) {
            delivery.branches().checkMayTakeOver(delivery.recipeRef());
        }
        String tip = tip(name);
        if (delivery.continueBranch() || name.equals(delivery.recipeRef())) {
            return new Start(name, mayBeOpen ? tip : startAfterMerges(name, tip));
        }
        if (!copy.hasAncestor(freshStart, tip)) {
            throw new RunFailure(
                    "the branch " + name
                            + " already has commits that this run would not start from: set continueBranch, or choose another branch name");
        }
        return new Start(name, freshStart);
    }

    /** The name is fixed and the push must be a fast-forward, so the run can start afresh only if the base contains the whole branch. */
    private String startAfterMerges(String name, String tip) throws RunFailure {
        List<String> merges = mergesSinceBranchPoint(name);
        if (!merges.isEmpty() && copy.hasAncestor(baseTip, tip)) {
            return !freshStart.equals(tip) && copy.hasAncestor(freshStart, tip) ? freshStart : baseTip;
        }
        for (String merge : merges) {
            if (!copy.isMerge(merge)) {
                throw new RunFailure("the pull request from " + name
                        + " was squashed or rebased into " + delivery.branches().base()
                        + ", and a new one would repeat its commits: delete the branch, merge "
                        + delivery.branches().base() + " into it, or choose another branch name");
            }
        }
        return tip;
    }

    /** Leaves out merges that the branch contains. Those are from an earlier branch of the same name, or were merged back. */
    private List<String> mergesSinceBranchPoint(String name) throws RunFailure {
        String tip = tip(name);
        if (copy.hasAncestor(tip, baseTip)) {
            return List.of();
        }
        boolean allInBase = copy.hasAncestor(baseTip, tip);
        List<String> merges = new ArrayList<>();
        for (String merge :
                preflight.mergeCommits(name, copy.timeOfMergeBase(tip, baseTip).minus(MAX_CLOCK_SKEW))) {
            if (allInBase || copy.lacksAncestor(tip, merge)) {
                merges.add(merge);
            }
        }
        return merges;
    }

    /** Git stores a branch as a file, so {@code a} and {@code a/b} exclude each other. */
    private Optional<String> conflictingBranch(String name) {
        return existing.stream()
                .filter(other -> name.startsWith(other + "/") || other.startsWith(name + "/"))
                .findFirst();
    }

    private String tip(String name) throws RunFailure {
        return copy.branchTip(name)
                .orElseThrow(() ->
                        new RunFailure("the branch " + name + " was deleted during the clone: run the Agent again"));
    }
}
