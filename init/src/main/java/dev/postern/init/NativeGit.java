package dev.postern.init;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.postern.protocol.RunFailure;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Runs git with only the configuration given here, which travels in the environment and so is never stored. */
final class NativeGit {
    private static final Map<String, String> GIVE_UP_ON_A_STALL =
            Map.of("http.lowSpeedLimit", "1", "http.lowSpeedTime", "120");

    private final Path directory;
    private final Map<String, String> environment = new HashMap<>(Map.of(
            "GIT_TERMINAL_PROMPT", "0",
            "GIT_CONFIG_NOSYSTEM", "1",
            "GIT_CONFIG_GLOBAL", "/dev/null",
            "GIT_ALLOW_PROTOCOL", "http:https"));

    NativeGit(Path directory, Map<String, String> config) {
        this.directory = directory;
        List<Map.Entry<String, String>> settings = Stream.of(GIVE_UP_ON_A_STALL, config)
                .flatMap(map -> map.entrySet().stream())
                .toList();
        environment.put("GIT_CONFIG_COUNT", Integer.toString(settings.size()));
        for (int i = 0; i < settings.size(); i++) {
            environment.put("GIT_CONFIG_KEY_" + i, settings.get(i).getKey());
            environment.put("GIT_CONFIG_VALUE_" + i, settings.get(i).getValue());
        }
    }

    void run(String... arguments) throws RunFailure {
        Result result = execute(arguments);
        if (!result.ok()) {
            throw new RunFailure("git " + arguments[0] + " failed: " + result.output());
        }
    }

    /** The commit that a name stands for, if it stands for one. */
    Optional<String> commit(String name) throws RunFailure {
        Result result = execute("rev-parse", "--quiet", "--verify", "--end-of-options", name + "^{commit}");
        return result.ok() ? result.output().lines().reduce((_, last) -> last) : Optional.empty();
    }

    private record Result(boolean ok, String output) {}

    private Result execute(String... arguments) throws RunFailure {
        ProcessBuilder builder = new ProcessBuilder(
                        Stream.concat(Stream.of("git"), Stream.of(arguments)).toList())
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
