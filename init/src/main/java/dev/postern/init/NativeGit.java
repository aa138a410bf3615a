package dev.postern.init;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.postern.common.RunFailure;
import dev.postern.forge.http.Retries;
import dev.postern.forge.http.TransientFailure;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Runs git with only the configuration given here, which is passed in the environment and so is never stored. */
final class NativeGit {
    private static final Map<String, String> STALL_TIMEOUT =
            Map.of("http.lowSpeedLimit", "1", "http.lowSpeedTime", "60");

    /** More workers gain little, and each needs memory. */
    private static final Map<String, String> PARALLEL_CHECKOUT = Map.of(
            "checkout.workers",
            Integer.toString(Math.min(4, Runtime.getRuntime().availableProcessors())));

    /** A run does not outlive a crash of its node, so waiting for the disk protects nothing. */
    private static final Map<String, String> NO_FSYNC = Map.of("core.fsync", "none");

    /** Git has one exit code for every failure, so only its message shows whether to retry. */
    private static final Pattern TRANSIENT_ERROR = Pattern.compile(
            "(?i)returned error: (5\\d\\d|408|429)|RPC failed; (curl|HTTP (5\\d\\d|408|429))|early EOF|unexpected disconnect|Could not resolve|Failed to connect"
                    + "|timed out|too slow|Connection reset|Empty reply|(Recv|Send) failure|transfer closed|non-properly terminated");

    private static final Pattern ACCESS_ERROR = Pattern.compile(
            "(?i)repository .*not found|Authentication failed|could not read Username|returned error: 40[134]");

    private final Path directory;
    private final BooleanSupplier hasNewToken;
    private final Retries retries;
    private final Map<String, String> environment = new HashMap<>(Map.of(
            "GIT_TERMINAL_PROMPT", "0",
            "GIT_CONFIG_NOSYSTEM", "1",
            "GIT_CONFIG_GLOBAL", "/dev/null",
            "GIT_ALLOW_PROTOCOL", "http:https"));

    private record Result(boolean ok, String output) {}

    /** @param hasNewToken whether a refusal may only mean that a server does not know the token yet */
    NativeGit(
            Path directory,
            Map<String, String> config,
            Map<String, String> variables,
            Retries retries,
            BooleanSupplier hasNewToken) {
        this.hasNewToken = hasNewToken;
        this.directory = directory;
        this.retries = retries;
        environment.putAll(variables);
        List<Map.Entry<String, String>> settings = Stream.of(STALL_TIMEOUT, PARALLEL_CHECKOUT, NO_FSYNC, config)
                .flatMap(map -> map.entrySet().stream())
                .toList();
        environment.put("GIT_CONFIG_COUNT", Integer.toString(settings.size()));
        for (int i = 0; i < settings.size(); i++) {
            environment.put("GIT_CONFIG_KEY_" + i, settings.get(i).getKey());
            environment.put("GIT_CONFIG_VALUE_" + i, settings.get(i).getValue());
        }
    }

    private NativeGit(NativeGit other, Path directory) {
        this.directory = directory;
        this.retries = other.retries;
        this.hasNewToken = other.hasNewToken;
        environment.putAll(other.environment);
    }

    NativeGit in(Path folder) {
        return new NativeGit(this, directory.resolve(folder));
    }

    Path directory() {
        return directory;
    }

    void run(String... arguments) throws RunFailure {
        run(List.of(arguments));
    }

    /** Returns the output. It retries after a network or server error. */
    String run(List<String> arguments) throws RunFailure {
        return retries.get(() -> {
            Result result = execute(arguments);
            if (result.ok()) {
                return result.output();
            }
            String reason = "git " + arguments.getFirst() + " failed: " + result.output();
            throw TRANSIENT_ERROR.matcher(result.output()).find()
                            || (hasNewToken.getAsBoolean() && isAccessError(result.output()))
                    ? new TransientFailure(reason, Duration.ZERO)
                    : new RunFailure(reason);
        });
    }

    static boolean isAccessError(String output) {
        return ACCESS_ERROR.matcher(output).find();
    }

    /** Returns empty if the name does not refer to a commit. */
    Optional<String> resolveCommit(String name) throws RunFailure {
        return lastLineOf("rev-parse", "--quiet", "--verify", "--end-of-options", name + "^{commit}");
    }

    /** Runs a local command, and returns empty if it fails or prints nothing. */
    Optional<String> lastLineOf(String... arguments) throws RunFailure {
        Result result = execute(List.of(arguments));
        return result.ok() ? result.output().lines().reduce((_, last) -> last) : Optional.empty();
    }

    /** Runs a local command, and returns its output whether or not it fails. */
    String outputOf(String... arguments) throws RunFailure {
        return execute(List.of(arguments)).output();
    }

    /** Returns the keys and values of the repository's own settings that match. */
    Map<String, String> settings(String keyRegex) throws RunFailure {
        Result result = execute(List.of("config", "--local", "--null", "--get-regexp", keyRegex));
        return Stream.of(result.output().split("\0"))
                .map(entry -> entry.split("\n", 2))
                .filter(entry -> result.ok() && entry.length == 2)
                .collect(Collectors.toMap(entry -> entry[0], entry -> entry[1], (_, last) -> last));
    }

    private Result execute(List<String> arguments) throws RunFailure {
        ProcessBuilder builder = new ProcessBuilder(
                        Stream.concat(Stream.of("git"), arguments.stream()).toList())
                .directory(directory.toFile())
                .redirectErrorStream(true);
        builder.environment().putAll(environment);
        try {
            Process git = builder.start();
            git.getOutputStream().close();
            String output = new String(git.getInputStream().readAllBytes(), UTF_8).strip();
            return new Result(git.onExit().join().exitValue() == 0, output);
        } catch (IOException e) {
            throw new RunFailure("could not run git", e);
        }
    }
}
