package dev.postern.planner.problem;

import dev.postern.crds.Reason;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Collects the problems of one validation, in the order in which they are found. A check that depends on a field first
 * asks {@link #hasAt}, so that one mistake gives one problem.
 */
public final class Problems {
    private final Set<Problem> found = new LinkedHashSet<>();

    public void add(Problem problem) {
        found.add(problem);
    }

    public void add(Reason reason, String field, String message) {
        add(new Problem(reason, field, message));
    }

    /** Returns the step's result. If the step throws a rejection, this records its problems and returns empty. */
    public <T> Optional<T> attempt(Rejection.Step<T> step) {
        try {
            return Optional.of(step.run());
        } catch (Rejection rejection) {
            found.addAll(rejection.problems());
            return Optional.empty();
        }
    }

    public boolean has(Reason reason) {
        return found.stream().anyMatch(problem -> problem.reason() == reason);
    }

    public boolean hasAt(String field) {
        return found.stream().anyMatch(problem -> problem.isAt(field));
    }

    public List<Problem> at(List<String> fields) {
        return found.stream()
                .filter(problem -> fields.stream().anyMatch(problem::isAt))
                .toList();
    }

    public List<Problem> toList() {
        return List.copyOf(found);
    }
}
