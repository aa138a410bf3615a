package dev.postern.common.process;

import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.IntSupplier;

/** Lets a container finish its work in the grace period after SIGTERM, and still exit with its own code. */
public final class GracefulShutdown {
    private GracefulShutdown() {}

    /** @param onSignal is called on SIGTERM, SIGINT or SIGHUP, and returns whether to wait for the program to finish */
    public static void run(IntSupplier program, BooleanSupplier onSignal) {
        CompletableFuture<Integer> exitCode = new CompletableFuture<>();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            if (onSignal.getAsBoolean()) {
                Runtime.getRuntime().halt(exitCode.join());
            }
        }));
        try {
            exitCode.complete(program.getAsInt());
        } finally {
            exitCode.complete(1);
        }
        System.exit(exitCode.join());
    }
}
