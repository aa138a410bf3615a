package dev.postern.operator.budget;

import dev.postern.crds.budget.BudgetStatus.Reservation;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** The Agents that wait for room in a budget. Only those that would fit are woken, so a long queue costs little. */
final class WaitingRuns {
    private final Map<String, Waiting> byUid = new HashMap<>();

    record Waiting(ResourceID budget, ResourceID recipe, Reservation wanted, String created) {
        ResourceID agent() {
            return new ResourceID(wanted.agent(), budget.getNamespace().orElseThrow());
        }
    }

    /** Returns the budget that the Agent waited for until now. */
    synchronized Optional<ResourceID> add(Waiting waiting) {
        return Optional.ofNullable(byUid.put(waiting.wanted().uid(), waiting)).map(Waiting::budget);
    }

    /** Returns the budget that the Agent waited for. */
    synchronized Optional<ResourceID> remove(String uid) {
        return Optional.ofNullable(byUid.remove(uid)).map(Waiting::budget);
    }

    synchronized List<Waiting> matching(Predicate<Waiting> condition) {
        return byUid.values().stream()
                .filter(condition)
                .sorted(Comparator.comparing(Waiting::created)
                        .thenComparing(waiting -> waiting.wanted().agent()))
                .toList();
    }

    boolean anyMustWaitForNextPeriod(Balance balance) {
        return of(balance).stream()
                .anyMatch(
                        waiting -> !balance.mayFitInThisPeriod(waiting.wanted().usd()));
    }

    /** Returns the oldest that fit together. A run that is too large for what is left does not hold back the smaller ones. */
    List<ResourceID> fitting(Balance balance) {
        List<ResourceID> fitting = new ArrayList<>();
        Balance planned = balance;
        double tooLarge = Double.POSITIVE_INFINITY;
        for (Waiting waiting : of(balance)) {
            if (waiting.wanted().usd() < tooLarge && planned.fits(waiting.wanted())) {
                planned = planned.with(waiting.wanted());
                fitting.add(waiting.agent());
            } else {
                tooLarge = Math.min(tooLarge, waiting.wanted().usd());
            }
        }
        return fitting;
    }

    private List<Waiting> of(Balance balance) {
        ResourceID budget = ResourceID.fromResource(balance.budget());
        return matching(waiting -> waiting.budget().equals(budget));
    }
}
