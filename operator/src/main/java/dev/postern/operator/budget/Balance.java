package dev.postern.operator.budget;

import dev.postern.common.text.Text;
import dev.postern.crds.FieldFault;
import dev.postern.crds.Reason;
import dev.postern.crds.budget.AgentBudget;
import dev.postern.crds.budget.BudgetStatus;
import dev.postern.crds.budget.BudgetStatus.Reservation;
import dev.postern.operator.reconcile.Conditions;
import java.time.Clock;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** What one budget has spent and reserved, as of one day. */
record Balance(AgentBudget budget, LocalDate today, Map<String, Double> spentByDay, List<Reservation> reservations) {
    /** This keeps the status far below the size limit of an object. */
    private static final int MAX_RESERVATIONS = 2000;

    private static final int DAYS_KEPT = 31;
    private static final double NEARLY_USED = 0.8;

    static Balance of(AgentBudget budget, Instant now) {
        LocalDate today = LocalDate.ofInstant(now, ZoneOffset.UTC);
        BudgetStatus status = budget.getStatus();
        if (status == null) {
            return new Balance(budget, today, Map.of(), List.of());
        }
        return new Balance(
                budget,
                today,
                new TreeMap<>(status.spentByDay())
                        .tailMap(today.minusDays(DAYS_KEPT).toString(), false),
                status.reservations());
    }

    String name() {
        return budget.getMetadata().getName();
    }

    double limit() {
        return budget.getSpec().maxCostUsd();
    }

    Instant periodEnd() {
        return budget.getSpec()
                .period()
                .firstDayOfNext(today)
                .atStartOfDay(ZoneOffset.UTC)
                .toInstant();
    }

    private LocalDate firstDay() {
        return budget.getSpec().period().firstDay(today);
    }

    double spent() {
        return rounded(new TreeMap<>(spentByDay)
                .tailMap(firstDay().toString()).values().stream()
                        .mapToDouble(usd -> usd)
                        .sum());
    }

    double reserved() {
        return rounded(reservations.stream().mapToDouble(Reservation::usd).sum());
    }

    /** Whether the amount would fit if the runs in progress cost nothing. */
    boolean mayFitInThisPeriod(double usd) {
        return rounded(spent() + usd) <= limit();
    }

    /** A budget that cannot be read whole admits nothing. */
    boolean fits(Reservation wanted) {
        Balance after = with(wanted);
        return reservations.contains(wanted)
                || (budget.fault().isEmpty()
                        && after.reservations.size() <= MAX_RESERVATIONS
                        && mayFitInThisPeriod(after.reserved()));
    }

    Balance with(Reservation reservation) {
        return reservations.contains(reservation)
                ? this
                : new Balance(
                        budget,
                        today,
                        spentByDay,
                        Stream.concat(othersThan(reservation.uid()), Stream.of(reservation))
                                .toList());
    }

    /** Replaces a reservation with the run's cost. It changes nothing if that has been done already. */
    Balance settled(String uid, double costUsd) {
        Map<String, Double> days = new TreeMap<>(spentByDay);
        if (costUsd > 0
                && reservations.stream()
                        .anyMatch(reservation -> reservation.uid().equals(uid))) {
            days.merge(today.toString(), costUsd, (before, more) -> rounded(before + more));
        }
        return new Balance(budget, today, days, othersThan(uid).toList());
    }

    private Stream<Reservation> othersThan(String uid) {
        return reservations.stream().filter(reservation -> !reservation.uid().equals(uid));
    }

    /** @param delaysRuns whether a run has to wait for the next period, which a total below the limit can also cause */
    Reason level(boolean delaysRuns) {
        if (delaysRuns || spent() >= limit()) {
            return Reason.BUDGET_USED_UP;
        }
        return spent() >= rounded(NEARLY_USED * limit()) ? Reason.BUDGET_NEARLY_USED : Reason.WITHIN_BUDGET;
    }

    String describe(Reason level) {
        return Text.dollars(spent()) + " of " + Text.dollars(limit()) + " have been spent"
                + (level == Reason.BUDGET_USED_UP
                        ? ", and the rest is less than a run must reserve, so runs wait until "
                        : " in the period that ends at ")
                + periodEnd();
    }

    /** A budget that is used up is doing its job, so it stays ready. */
    BudgetStatus toStatus(Reason level, Clock clock) {
        Long generation = budget.getMetadata().getGeneration();
        Optional<FieldFault> fault = budget.specFault();
        return new BudgetStatus(
                new Conditions(
                                Optional.ofNullable(budget.getStatus())
                                        .map(BudgetStatus::conditions)
                                        .orElse(List.of()),
                                generation,
                                fault.map(FieldFault::reason).orElse(level),
                                fault.map(FieldFault::describe).orElse(describe(level)),
                                clock)
                        .of(fault.isEmpty(), false),
                generation,
                firstDay().atStartOfDay(ZoneOffset.UTC).toInstant().toString(),
                inCents(spent()),
                inCents(reserved()),
                spentByDay,
                reservations);
    }

    /** The totals are only shown. The sums are made from the days and the reservations, which are not rounded in this way. */
    private static double inCents(double usd) {
        return Math.rint(usd * 100) / 100;
    }

    /** Rounding to a billionth of a dollar removes the errors of binary fractions. */
    private static double rounded(double usd) {
        return Math.rint(usd * 1e9) / 1e9;
    }
}
