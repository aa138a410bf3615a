package dev.postern.operator.campaign;

import static java.util.Objects.requireNonNull;

import dev.postern.common.text.Text;
import dev.postern.crds.Reason;
import dev.postern.crds.campaign.CampaignRepo;
import dev.postern.crds.campaign.CampaignSpec;
import dev.postern.operator.reconcile.Health;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Decides which repositories start next. Approvals and the retries of failures pass the canaries and {@code maxFailures}, since a person has asked
 * for each and they are the way out of a stop.
 *
 * @param wave only the canaries of this wave count
 */
record StartOrder(CampaignSpec spec, List<CampaignRepo> repos, int wave) {

    static StartOrder of(CampaignSpec spec, List<CampaignRepo> repos) {
        return new StartOrder(spec, repos, CampaignRepo.presentWave(repos));
    }

    /** Why the campaign starts no further repository until someone acts. */
    Optional<Health.Permanent> stop() {
        List<CampaignRepo> failed =
                repos.stream().filter(CampaignRepo::hasFailedRun).toList();
        Optional<CampaignRepo> canary = failed.stream()
                .filter(repo -> repo.canary() && repo.wave() == wave && isInCanaries())
                .findFirst();
        if (canary.isPresent()) {
            return Optional.of(new Health.Permanent(
                    Reason.CANARY_FAILED,
                    "the canary " + canary.get().name()
                            + " has failed, so no other repository starts until it is retried or excluded: "
                            + requireNonNull(canary.get().failure()).message()));
        }
        return failed.size() < Math.max(1, spec.maxFailures())
                ? Optional.empty()
                : Optional.of(
                        new Health.Permanent(
                                Reason.TOO_MANY_FAILURES,
                                "maxFailures is " + spec.maxFailures() + ", and the runs of "
                                        + Text.shortList(failed.stream()
                                                .map(CampaignRepo::name)
                                                .toList())
                                        + " have failed, so no other repository starts: retry them, exclude them, or raise maxFailures"));
    }

    boolean isInCanaries() {
        return countInWave(CampaignRepo::hasPassed) < spec.canary();
    }

    boolean isRetryingFailure() {
        return repos.stream().anyMatch(repo -> repo.hasFailedRun() && repo.isBusy());
    }

    /** @param selected the repositories that can have a run, in the order of the selection; empty while that is not known */
    List<CampaignRepo> next(List<CampaignRepo> selected) {
        long free = spec.maxConcurrentRuns() - count(repo -> repo.step() == CampaignRepo.Step.RUNNING);
        if (spec.suspend() || free <= 0) {
            return List.of();
        }
        Stream<CampaignRepo> approvals = repos.stream().filter(StartOrder::isApproved);
        Stream<CampaignRepo> retriedFailures = selected.stream().filter(repo -> isRetried(repo) && repo.hasFailedRun());
        boolean asCanaries = isInCanaries();
        Stream<CampaignRepo> others = Stream.concat(
                        selected.stream().filter(repo -> isRetried(repo) && !repo.hasFailedRun()),
                        selected.stream()
                                .filter(repo ->
                                        repo.step() == CampaignRepo.Step.NOT_STARTED && repo.requested() == null))
                .limit(room(free))
                .map(repo -> repo.withCanary(asCanaries));
        return Stream.concat(Stream.concat(approvals, retriedFailures), others)
                .limit(free)
                .toList();
    }

    private long room(long free) {
        if (stop().isPresent()) {
            return 0;
        }
        return isInCanaries()
                ? Math.max(
                        0,
                        spec.canary()
                                - countInWave(repo -> repo.hasPassed()
                                        || (repo.canary() && repo.step() == CampaignRepo.Step.RUNNING)))
                : free;
    }

    private static boolean isApproved(CampaignRepo repo) {
        return repo.requested() != null && repo.requested().publishes();
    }

    private static boolean isRetried(CampaignRepo repo) {
        return repo.requested() != null && !repo.requested().publishes();
    }

    private long countInWave(Predicate<CampaignRepo> condition) {
        return count(condition.and(repo -> repo.wave() == wave));
    }

    private long count(Predicate<CampaignRepo> condition) {
        return repos.stream().filter(condition).count();
    }
}
