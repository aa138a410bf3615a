package dev.postern.init;

import dev.postern.common.RunFailure;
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
 * repeats nothing that was merged. A name that Postern chose gives way to another; one that the user chose fails the run.
 *
 * @param existing the names of the remote's branches
 * @param fresh where a run starts that continues no branch: the recipe's ref, or the base
 */
record BranchSelector(
        InitPlan.Delivery delivery,
        WorkingCopy copy,
        Preflight forge,
        Set<String> existing,
        String baseTip,
        String fresh) {
    /** A commit's date comes from the clock of whoever made it. */
    private static final Duration CLOCK_ERROR = Duration.ofDays(1);

    record Start(String branch, String commit) {}

    static Checkout checkOut(InitPlan.Delivery delivery, WorkingCopy copy, Preflight forge) throws RunFailure {
        String baseTip = copy.baseTip(delivery.branches().base());
        BranchSelector choice =
                new BranchSelector(delivery, copy, forge, copy.branchNames(), baseTip, copy.refOr(baseTip));
        forge.awaitChecks();
        Optional<AgentBranch> generated =
                AgentBranch.parse(delivery.branches().head()).filter(_ -> delivery.generatedBranch());
        Start start = generated.isPresent() ? choice.generated(generated.get()) : choice.named();
        if (!delivery.redelivery()) {
            delivery.branches()
                    .withHead(start.branch())
                    .checkNotDefault(copy.defaultBranch().orElse(null));
            forge.checkUnprotected(start.branch(), choice.existing().contains(start.branch()));
        }
        return copy.startBranch(start.branch(), start.commit(), baseTip);
    }

    private Start generated(AgentBranch planned) throws RunFailure {
        String name = planned.name();
        List<AgentBranch> variants = existing.stream()
                .flatMap(branch -> AgentBranch.parse(branch).stream())
                .filter(planned::isVariantOf)
                .sorted(AgentBranch.OLDEST_FIRST.reversed())
                .toList();
        if (delivery.redelivery()) {
            return new Start(conflict(name).isEmpty() ? name : unused(planned, variants), fresh);
        }
        if (!delivery.continueBranch()) {
            boolean usable = existing.contains(name) && copy.holds(fresh, tip(name));
            return new Start(usable ? name : unused(planned, variants), fresh);
        }
        for (AgentBranch variant : variants) {
            if (forge.hasOpenPullRequest(variant.name()).orElse(delivery.mustBeOpen())) {
                return new Start(variant.name(), tip(variant.name()));
            }
        }
        if (delivery.mustBeOpen()) {
            throw new RunFailure(Branches.NO_LONGER_OPEN);
        }
        if (!variants.isEmpty()) {
            String latest = variants.getFirst().name();
            if (mergesSinceItLeftTheBase(latest).isEmpty()) {
                return new Start(latest, tip(latest));
            }
        }
        return new Start(unused(planned, variants), fresh);
    }

    /** Numbered above all that exist, so that a later run knows it for the latest. */
    private String unused(AgentBranch planned, List<AgentBranch> variants) {
        AgentBranch candidate = variants.isEmpty()
                ? planned
                : planned.numbered(variants.getFirst().leafNumber() + 1);
        while (existing.contains(candidate.folderName())) {
            candidate = candidate.inNextFolder();
        }
        while (conflict(candidate.name()).isPresent()) {
            candidate = candidate.numbered(candidate.leafNumber() + 1);
        }
        return candidate.name();
    }

    private Start named() throws RunFailure {
        String name = delivery.branches().head();
        Optional<String> conflict = conflict(name);
        if (conflict.isPresent()) {
            throw new RunFailure("git cannot hold a branch " + name + " beside the branch " + conflict.get()
                    + ": name another branch");
        }
        if (delivery.redelivery() || (!existing.contains(name) && !delivery.mustBeOpen())) {
            return new Start(name, fresh);
        }
        delivery.branches().checkNotDefault(copy.defaultBranch().orElse(null));
        boolean mayBeOpen =
                existing.contains(name) && forge.hasOpenPullRequest(name).orElse(true);
        if (!mayBeOpen && delivery.mustBeOpen()) {
            throw new RunFailure(Branches.NO_LONGER_OPEN);
        }
        if (!mayBeOpen) {
            delivery.branches().checkOurs(delivery.recipeRef());
        }
        String tip = tip(name);
        if (delivery.continueBranch() || name.equals(delivery.recipeRef())) {
            return new Start(name, mayBeOpen ? tip : startAfterMerges(name, tip));
        }
        if (!copy.holds(fresh, tip)) {
            throw new RunFailure("the branch " + name
                    + " holds commits that this run would not start from: set continueBranch, or name another branch");
        }
        return new Start(name, fresh);
    }

    /** The name must stay and the push must be a fast-forward, so only a branch that the base has taken in whole can start afresh. */
    private String startAfterMerges(String name, String tip) throws RunFailure {
        List<String> merges = mergesSinceItLeftTheBase(name);
        if (!merges.isEmpty() && copy.holds(baseTip, tip)) {
            return !fresh.equals(tip) && copy.holds(fresh, tip) ? fresh : baseTip;
        }
        for (String merge : merges) {
            if (!copy.isMerge(merge)) {
                throw new RunFailure("the pull request from " + name
                        + " was squashed or rebased into " + delivery.branches().base()
                        + ", and a new one would repeat its commits: delete the branch, merge "
                        + delivery.branches().base() + " into it, or name another branch");
            }
        }
        return tip;
    }

    /** A merge that the branch holds is from an earlier branch of that name, or has been merged back. */
    private List<String> mergesSinceItLeftTheBase(String name) throws RunFailure {
        String tip = tip(name);
        if (copy.holds(tip, baseTip)) {
            return List.of();
        }
        boolean allInBase = copy.holds(baseTip, tip);
        List<String> merges = new ArrayList<>();
        for (String merge :
                forge.mergeCommits(name, copy.timeOfMergeBase(tip, baseTip).minus(CLOCK_ERROR))) {
            if (allInBase || copy.lacks(tip, merge)) {
                merges.add(merge);
            }
        }
        return merges;
    }

    /** Git stores a branch as a file, so {@code a} and {@code a/b} exclude each other. */
    private Optional<String> conflict(String name) {
        return existing.stream()
                .filter(other -> name.startsWith(other + "/") || other.startsWith(name + "/"))
                .findFirst();
    }

    private String tip(String name) throws RunFailure {
        return copy.branch(name)
                .orElseThrow(() -> new RunFailure("the branch " + name + " was deleted during the clone"));
    }
}
