package dev.postern.common;

import java.nio.file.FileSystemException;

/** Ends a step of a run. The message is what the user reads in {@code status.failureReason}. */
public class RunFailure extends Exception {
    private final String explanation;

    public RunFailure(String reason) {
        super(reason);
        this.explanation = reason;
    }

    public RunFailure(String what, Throwable cause) {
        super(what + ": " + describe(cause), cause);
        this.explanation = what + ": " + describe(cause);
    }

    public static RunFailure missingKey(String key) {
        return new RunFailure("the Secret agent-secrets is missing or has no key " + key);
    }

    public String explanation() {
        return explanation;
    }

    /** Joins the exception's message with that of its root cause, which libraries often hide. */
    public static String describe(Throwable failure) {
        if (failure instanceof RunFailure ours) {
            return ours.explanation();
        }
        Throwable root = failure;
        while (root.getCause() != null) {
            root = root.getCause();
        }
        String outer = messageOf(failure);
        return outer.contains(messageOf(root)) ? outer : outer + " (" + messageOf(root) + ")";
    }

    private static String messageOf(Throwable failure) {
        String message = failure.getMessage();
        String type = failure.getClass().getSimpleName();
        if (message == null) {
            return type;
        }
        return failure instanceof FileSystemException || failure instanceof Error ? type + " " + message : message;
    }
}
