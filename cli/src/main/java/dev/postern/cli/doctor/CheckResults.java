package dev.postern.cli.doctor;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.postern.cli.output.ErrorMessages;
import dev.postern.common.RunFailure;
import dev.postern.planner.problem.Rejection;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.net.HttpURLConnection;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Runs checks and collects their results. */
public final class CheckResults {
    private final Consumer<Result> onResult;
    private final List<Result> results = new ArrayList<>();

    public enum Status {
        @JsonProperty("ok")
        OK,
        @JsonProperty("failed")
        FAILED,
        /** It works, but probably not as the user expects. */
        @JsonProperty("warning")
        WARNING,
        /** It could not be tried, for example because the user lacks a permission that the check needs. */
        @JsonProperty("unknown")
        UNKNOWN
    }

    /**
     * @param check a statement that is true if the check passes
     * @param detail what is wrong and what to change; empty if the check passed
     */
    public record Result(String check, Status status, String detail) {}

    /** Ends a check that neither passed nor failed. */
    static final class Inconclusive extends RunFailure {
        private final Status status;

        private Inconclusive(Status status, String reason) {
            super(reason);
            this.status = status;
        }

        static Inconclusive notTried(String why) {
            return new Inconclusive(Status.UNKNOWN, "not tried: " + why);
        }

        static Inconclusive unknown(String why) {
            return new Inconclusive(Status.UNKNOWN, why);
        }

        static Inconclusive warning(String what) {
            return new Inconclusive(Status.WARNING, what);
        }
    }

    interface Check {
        void run() throws RunFailure, Rejection;
    }

    interface Lookup<T> {
        T get() throws RunFailure, Rejection;
    }

    public CheckResults(Consumer<Result> onResult) {
        this.onResult = onResult;
    }

    /** Returns whether the check passed. */
    boolean check(String statement, Check check) {
        return checkAndGet(statement, () -> {
                    check.run();
                    return true;
                })
                .isPresent();
    }

    /** For a check that cannot prove its statement, and so is reported only if it finds something against it. */
    void checkSilently(String statement, Check check) {
        try {
            check.run();
        } catch (RunFailure | Rejection | KubernetesClientException e) {
            addFailure(statement, e);
        }
    }

    /** Runs a check that finds something which later checks need. Returns empty unless it passed. */
    <T> Optional<T> checkAndGet(String statement, Lookup<T> lookup) {
        try {
            T value = lookup.get();
            add(new Result(statement, Status.OK, ""));
            return Optional.of(value);
        } catch (RunFailure | Rejection | KubernetesClientException e) {
            addFailure(statement, e);
            return Optional.empty();
        }
    }

    /** If the API server denied the user a permission, the result is unknown and not failed. */
    public void addFailure(String statement, Exception cause) {
        boolean forbidden =
                cause instanceof KubernetesClientException api && api.getCode() == HttpURLConnection.HTTP_FORBIDDEN;
        Status status = cause instanceof Inconclusive inconclusive
                ? inconclusive.status
                : forbidden ? Status.UNKNOWN : Status.FAILED;
        add(new Result(statement, status, ErrorMessages.describe(cause)));
    }

    void add(Result result) {
        results.add(result);
        onResult.accept(result);
    }

    public List<Result> all() {
        return List.copyOf(results);
    }

    public boolean anyFailed() {
        return results.stream().anyMatch(result -> result.status() == Status.FAILED);
    }
}
