package dev.postern.operator.agent.launch;

import io.fabric8.kubernetes.client.KubernetesClientException;
import java.net.HttpURLConnection;

/** What an error from the API server means for the Agent whose plan or Job it was asked to create. */
enum LaunchFailure {
    /** The objects are invalid, so the Agent fails. */
    PERMANENT,

    /** A quota or an admission policy refused them. Nothing was started, and the Agent waits for that to change. */
    WAITING,

    /** The server failed or did not answer. The Job may exist, so the Agent keeps its slot and the reconcile is retried. */
    TRANSIENT;

    static LaunchFailure of(KubernetesClientException e) {
        if (e.getStatus() == null || e.getCode() >= HttpURLConnection.HTTP_INTERNAL_ERROR) {
            return TRANSIENT;
        }
        return switch (e.getCode()) {
            case 400, 413, 422 -> PERMANENT;
            default -> WAITING;
        };
    }
}
