package dev.postern.cli.output;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.postern.common.RunFailure;
import dev.postern.common.text.Text;
import dev.postern.planner.problem.Rejection;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.net.HttpURLConnection;

/** Turns the exceptions that any command can throw into messages for the user. */
public final class ErrorMessages {
    private ErrorMessages() {}

    public static String describe(Exception failure) {
        return switch (failure) {
            case KubernetesClientException e -> describeApiFailure(e);
            case Rejection rejection ->
                rejection.problems().stream()
                        .map(problem -> problem.field().isEmpty()
                                ? problem.message()
                                : problem.field() + ": " + problem.message())
                        .collect(joining("\n"));
            default -> RunFailure.describe(failure);
        };
    }

    private static String describeApiFailure(KubernetesClientException failure) {
        if (failure.getStatus() == null) {
            // The client's own message only repeats the request, and its cause says what went wrong.
            return "the request to the cluster failed: "
                    + RunFailure.describe(requireNonNullElse(failure.getCause(), failure))
                    + ". Check the connection with: kubectl cluster-info";
        }
        String message = Text.singleLine(
                        requireNonNullElse(failure.getStatus().getMessage(), "HTTP " + failure.getCode()))
                .replaceFirst("\\.$", "");
        return "the API server refused the request: " + message
                + switch (failure.getCode()) {
                    case HttpURLConnection.HTTP_UNAUTHORIZED ->
                        ". Log in to the cluster again, or check your kubeconfig";
                    case HttpURLConnection.HTTP_FORBIDDEN ->
                        ". Check the namespace, or ask the cluster's administrator for access";
                    case HttpURLConnection.HTTP_NOT_FOUND -> ". Check the installation with: kubectl agent doctor";
                    default -> "";
                };
    }
}
