package dev.postern.cli.commands;

import static java.util.stream.Collectors.joining;

import dev.postern.common.RunFailure;
import dev.postern.common.text.Text;
import dev.postern.crds.AgentSpec;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

/** The flags that fill an Agent's spec. */
public final class AgentOptions {
    /** More than an Agent can hold. */
    private static final int MAX_BYTES = 1 << 20;

    @CommandLine.Option(
            names = {"-p", "--parameter"},
            paramLabel = "NAME=VALUE",
            description =
                    "Fills {NAME}. A value @FILE is read from that file, @- from stdin, and @@ stands for a leading @.")
    private List<String> pairs = new ArrayList<>();

    @CommandLine.Option(names = "--branch", paramLabel = "NAME", description = "The branch to push.")
    private @Nullable String branch;

    @CommandLine.Option(
            names = "--target-repo",
            paramLabel = "OWNER/NAME",
            description = "Where the pull request opens.")
    private @Nullable String targetRepo;

    @CommandLine.Option(names = "--model", paramLabel = "ID", description = "Overrides the recipe's model.")
    private @Nullable String model;

    @CommandLine.Option(names = "--task-id", paramLabel = "ID", description = "Your own name for the task.")
    private @Nullable String taskId;

    @CommandLine.Option(names = "--continue-branch", description = "Starts from the tip of the branch.")
    private boolean continueBranch;

    /** What is not given stays as it is in {@code base}. */
    public AgentSpec over(AgentSpec base) throws RunFailure {
        Map<String, String> parameters = new TreeMap<>(base.parameters());
        for (String pair : pairs) {
            String[] parts = pair.split("=", 2);
            if (parts.length < 2 || parts[0].isEmpty()) {
                throw new RunFailure("write a parameter as NAME=VALUE, not as " + Text.truncate(pair, 40));
            }
            parameters.put(parts[0], value(parts[1]));
        }
        return new AgentSpec(
                base.stationRef(),
                parameters,
                taskId == null ? base.taskId() : taskId,
                branch == null ? base.branch() : branch,
                targetRepo == null ? base.targetRepo() : targetRepo,
                model == null ? base.model() : model,
                base.redeliver(),
                continueBranch ? Boolean.TRUE : base.continueBranch(),
                null);
    }

    /** A file gives the same value however it was saved, and its last line break is the editor's. */
    private static String value(String given) throws RunFailure {
        if (!given.startsWith("@") || given.startsWith("@@")) {
            return given.replaceFirst("^@", "");
        }
        String file = given.substring(1);
        try (InputStream in = file.equals("-") ? System.in : Files.newInputStream(Path.of(file))) {
            byte[] content = in.readNBytes(MAX_BYTES + 1);
            if (content.length > MAX_BYTES) {
                throw new RunFailure(file + " is past the limit of 1 MiB");
            }
            try (BufferedReader text = new BufferedReader(
                    new org.yaml.snakeyaml.reader.UnicodeReader(new ByteArrayInputStream(content)))) {
                return text.readAllAsString().lines().collect(joining("\n"));
            }
        } catch (CharacterCodingException _) {
            throw new RunFailure(file + " is not text in UTF-8");
        } catch (IOException e) {
            throw new RunFailure("could not read " + file + " (write @@ for a value that starts with @)", e);
        }
    }
}
