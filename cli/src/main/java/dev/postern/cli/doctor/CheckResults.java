package dev.postern.cli.doctor;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.postern.cli.output.ErrorMessages;
import dev.postern.common.RunFailure;
import dev.postern.planner.problem.Refusal;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.net.HttpURLConnection;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Runs the doctor's checks, and keeps what each found. */
public final class CheckResults {
    private final Consumer<Result> onResult;
    private final List<Result> results = new ArrayList<>();

    public enum Status {
        @JsonProperty("ok")
        OK,
        @JsonProperty("failed")
        FAILED,
        /** The user may not look, or only an Agent could say. */
        @JsonProperty("unknown")
        UNKNOWN
    }

    public record Result(String check, Status status, String detail) {}

    public interface Check {
        void run() throws RunFailure, Refusal;
    }

    public CheckResults(Consumer<Result> onResult) {
        this.onResult = onResult;
    }

    /** Returns whether it passed. */
    public boolean check(String claim, Check check) {
        try {
            check.run();
            add(new Result(claim, Status.OK, ""));
            return true;
        } catch (RunFailure | Refusal | KubernetesClientException e) {
            boolean forbidden = e instanceof KubernetesClientException refused
                    && refused.getCode() == HttpURLConnection.HTTP_FORBIDDEN;
            add(new Result(claim, forbidden ? Status.UNKNOWN : Status.FAILED, ErrorMessages.describe(e)));
            return false;
        }
    }

    void add(Result result) {
        results.add(result);
        onResult.accept(result);
    }

    public List<Result> results() {
        return List.copyOf(results);
    }
}
