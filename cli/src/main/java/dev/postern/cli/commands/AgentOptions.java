package dev.postern.cli.commands;

import static java.util.stream.Collectors.joining;

import dev.postern.client.RecipeLookup;
import dev.postern.common.RunFailure;
import dev.postern.common.text.Text;
import dev.postern.crds.agent.AgentSpec;
import dev.postern.crds.agent.AgentSpecBuilder;
import dev.postern.crds.agent.InputFile;
import dev.postern.planner.resolve.InputResolver;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.reader.UnicodeReader;
import picocli.CommandLine;

/** The flags that set the fields of an Agent's spec. */
final class AgentOptions {
    /** An Agent cannot hold a value that is this large. */
    private static final int MAX_FILE_BYTES = 1 << 20;

    @CommandLine.Option(
            names = {"-p", "--parameter"},
            paramLabel = "NAME=VALUE",
            description =
                    "Set the parameter that fills the placeholder {NAME}. NAME=@FILE reads the value from a file, and NAME=@- from stdin. Write @@ for a value that starts with @.")
    private List<String> parameterArguments = new ArrayList<>();

    @CommandLine.Option(
            names = "--repo",
            paramLabel = "OWNER/NAME",
            description = "The repository to work on instead of the recipe's, if the recipe allows it.")
    private @Nullable String repo;

    @CommandLine.Option(names = "--branch", paramLabel = "NAME", description = "The branch to push the commits to.")
    private @Nullable String branch;

    @CommandLine.Option(
            names = "--target-repo",
            paramLabel = "OWNER/NAME",
            description = "The repository in which to open the pull request.")
    private @Nullable String targetRepo;

    @CommandLine.Option(
            names = "--model",
            paramLabel = "ID",
            description = "The model to use instead of the recipe's, if the recipe allows it.")
    private @Nullable String model;

    @CommandLine.Option(
            names = "--task-id",
            paramLabel = "ID",
            description = "Your own identifier for the task, which the agent and the sinks receive.")
    private @Nullable String taskId;

    @CommandLine.Option(
            names = "--continue-branch",
            description = "If the branch exists, start from its commits and add to them.")
    private boolean continueBranch;

    @CommandLine.Option(
            names = "--hold",
            description = "Check the work and keep it, but push nothing. redeliver publishes it.")
    private boolean hold;

    @CommandLine.Option(
            names = "--file",
            paramLabel = "[NAME=]PATH",
            description = "Give the agent a file, as /workspace/inputs/NAME. The default name is the file's own.")
    private List<String> fileArguments = new ArrayList<>();

    /** Returns the spec for a new run of a Station, or of a recipe that has at most one Station. */
    AgentSpec specFor(String name, RecipeLookup recipes) throws RunFailure {
        List<String> stationRefs = recipes.catalog().stationRefsFor(name);
        if (stationRefs.size() > 1) {
            throw new RunFailure(
                    "the recipe " + name + " has several Stations. Name one of them instead of the recipe: "
                            + String.join(", ", stationRefs));
        }
        return applyTo(AgentSpec.of(stationRefs.getFirst()));
    }

    /** Returns the spec for a new run, in which each field that has no flag keeps its value from {@code base}. */
    AgentSpec applyTo(AgentSpec base) throws RunFailure {
        Map<String, String> parameters = new TreeMap<>(base.parameters());
        for (String argument : parameterArguments) {
            String[] parts = argument.split("=", 2);
            if (parts.length < 2 || parts[0].isEmpty()) {
                throw new RunFailure(
                        "the parameter \"" + Text.truncate(argument, 40) + "\" is not in the form NAME=VALUE");
            }
            parameters.put(parts[0], parameterValue(parts[1]));
        }
        AgentSpecBuilder spec =
                base.with().parameters(parameters).files(files(base)).cancel(null);
        Optional.ofNullable(taskId).ifPresent(spec::taskId);
        Optional.ofNullable(repo).ifPresent(spec::repo);
        Optional.ofNullable(branch).ifPresent(spec::branch);
        Optional.ofNullable(targetRepo).ifPresent(spec::targetRepo);
        Optional.ofNullable(model).ifPresent(spec::model);
        if (continueBranch) {
            spec.continueBranch(true);
        }
        if (hold) {
            spec.hold(true);
        }
        return spec.build();
    }

    /** The content goes into the Agent itself, so the user needs only the permission to create Agents. */
    private List<InputFile> files(AgentSpec base) throws RunFailure {
        List<InputFile> given = new ArrayList<>();
        int room = InputResolver.MAX_CONTENT_BYTES;
        for (String argument : fileArguments) {
            String[] parts = Files.exists(Path.of(argument)) ? new String[] {argument} : argument.split("=", 2);
            Path file = Path.of(parts[parts.length - 1]);
            byte[] content = readBytes(file, room + 1);
            room -= content.length;
            if (room < 0) {
                throw new RunFailure(
                        "with " + file + ", the files are " + Text.pastLimit(InputResolver.MAX_CONTENT_BYTES, "bytes")
                                + ". Put the larger ones into ConfigMaps, and name those in the Agent's spec.files");
            }
            given.add(new InputFile(
                    parts.length == 2 ? parts[0] : String.valueOf(file.getFileName()),
                    Base64.getEncoder().encodeToString(content),
                    null,
                    null));
        }
        return Stream.concat(
                        base.files().stream()
                                .filter(earlier -> given.stream()
                                        .noneMatch(file -> file.path().equals(earlier.path()))),
                        given.stream())
                .toList();
    }

    private static byte[] readBytes(Path file, int limit) throws RunFailure {
        try (InputStream in = Files.newInputStream(file)) {
            return in.readNBytes(limit);
        } catch (NoSuchFileException _) {
            throw new RunFailure("the file " + file + " does not exist");
        } catch (IOException e) {
            throw new RunFailure("could not read the file " + file, e);
        }
    }

    private static String parameterValue(String argument) throws RunFailure {
        if (argument.startsWith("@@")) {
            return argument.substring(1);
        }
        return argument.startsWith("@") ? readText(argument.substring(1)) : argument;
    }

    /** Drops the byte order mark and the final line break that editors add, and converts CRLF to LF. */
    private static String readText(String file) throws RunFailure {
        try (InputStream in = file.equals("-") ? System.in : Files.newInputStream(Path.of(file))) {
            byte[] content = in.readNBytes(MAX_FILE_BYTES + 1);
            if (content.length > MAX_FILE_BYTES) {
                throw new RunFailure("the file " + file + " is larger than 1 MiB, which is too large for a parameter");
            }
            try (BufferedReader text = new BufferedReader(new UnicodeReader(new ByteArrayInputStream(content)))) {
                return text.readAllAsString().lines().collect(joining("\n"));
            }
        } catch (CharacterCodingException _) {
            throw new RunFailure("the file " + file + " is not UTF-8 text, so it cannot be a parameter's value");
        } catch (NoSuchFileException _) {
            throw new RunFailure(
                    "the file " + file + " does not exist. For a value that starts with @, write @@" + file);
        } catch (IOException e) {
            throw new RunFailure("could not read the file " + file, e);
        }
    }
}
