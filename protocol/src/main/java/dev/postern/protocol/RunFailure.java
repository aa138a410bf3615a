package dev.postern.protocol;

import java.nio.file.FileSystemException;

/** Ends a step of a run. The message is what the user reads in {@code status.failureReason}. */
public class RunFailure extends Exception {
    private final String reason;

    public RunFailure(String reason) {
        super(reason);
        this.reason = reason;
    }

    public RunFailure(String what, Throwable cause) {
        super(what + ": " + describe(cause), cause);
        this.reason = what + ": " + describe(cause);
    }

    public static RunFailure missingKey(String key) {
        return new RunFailure("the Secret agent-secrets is missing or has no key " + key);
    }

    public String reason() {
        return reason;
    }

    /** What went wrong, in the words of the exception and of its root cause, which libraries often hide. */
    public static String describe(Throwable failure) {
        if (failure instanceof RunFailure ours) {
            return ours.reason();
        }
        Throwable root = failure;
        while (root.getCause() != null) {
            root = root.getCause();
        }
        String outer = words(failure);
        return outer.contains(words(root)) ? outer : outer + " (" + words(root) + ")";
    }

    private static String words(Throwable failure) {
        String message = failure.getMessage();
        String type = failure.getClass().getSimpleName();
        if (message == null) {
            return type;
        }
        return failure instanceof FileSystemException || failure instanceof Error ? type + " " + message : message;
    }
}
