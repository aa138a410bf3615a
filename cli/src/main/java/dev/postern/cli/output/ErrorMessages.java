package dev.postern.cli.output;

import dev.postern.common.RunFailure;
import io.fabric8.kubernetes.client.KubernetesClientException;

public final class ErrorMessages {
    private ErrorMessages() {}

    public static String describe(Exception failure) {
        return failure instanceof KubernetesClientException refused && refused.getStatus() != null
                ? "the cluster answered: " + refused.getStatus().getMessage()
                : RunFailure.describe(failure);
    }
}
