package dev.postern.cli.init;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.postern.cli.base.Subcommand;
import dev.postern.cli.chart.Chart;
import dev.postern.cli.files.LintProblem;
import dev.postern.cli.files.Linter;
import dev.postern.cli.files.ManifestFiles;
import dev.postern.cli.output.SuggestedCommands;
import dev.postern.common.RunFailure;
import dev.postern.common.net.Urls;
import dev.postern.protocol.remote.RepoName;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

@CommandLine.Command(
        name = "init",
        description = {
            "Write a recipe for the repository in the current folder.",
            "It suggests the image, the setup, the checks and the allowed hosts from the build files. It needs no cluster, and runs nothing from the repository."
        },
        footer =
                "%nExamples:%n  kubectl agent -n ai-agents init%n  kubectl agent init --template fix-issue --api-url https://gitea.example.com/api/v1")
public final class InitCommand extends Subcommand {
    private static final String STDOUT = "-";

    /** This leaves room for the template's name, and for what a spawner or a campaign adds to the names of its Agents. */
    private static final int MAX_REPO_CHARS_IN_NAME = 20;

    @CommandLine.Parameters(
            paramLabel = "FILE",
            arity = "0..1",
            description = "The file to create, or - for stdout. The default is NAME.yaml.")
    private @Nullable String file;

    @CommandLine.Option(
            names = "--template",
            paramLabel = "TASK",
            description =
                    "What the recipe does: ${COMPLETION-CANDIDATES}. The default is task, which takes any task as a parameter.")
    private RecipeTemplate template = RecipeTemplate.TASK;

    @CommandLine.Option(
            names = "--name",
            paramLabel = "NAME",
            description = "The recipe's name. The default is REPOSITORY-TEMPLATE.")
    private @Nullable String name;

    @CommandLine.Option(
            names = {"-C", "--directory"},
            paramLabel = "FOLDER",
            description = "A folder of the clone, in place of the current one.")
    private Path directory = Path.of(".");

    @CommandLine.Option(
            names = "--url",
            paramLabel = "URL",
            description = "The repository's address. The default is that of the remote origin.")
    private @Nullable String url;

    @CommandLine.Option(
            names = "--api-url",
            paramLabel = "URL",
            description = "The API of a forge other than github.com.")
    private @Nullable String apiUrl;

    @CommandLine.Option(
            names = "--token-secret",
            paramLabel = "KEY",
            description =
                    "The key of agent-secrets that holds the git token. The default is GH_TOKEN_APP, or GITEA_TOKEN for Gitea.")
    private @Nullable String tokenKey;

    @CommandLine.Option(
            names = "--build",
            paramLabel = "TOOL",
            description = "The build tool, for a repository that has several: ${COMPLETION-CANDIDATES}.")
    private @Nullable BuildTool tool;

    @CommandLine.Option(
            names = "--image",
            paramLabel = "IMAGE",
            description = "The Station's image. The default is the build tool's official one.")
    private @Nullable String image;

    @CommandLine.Option(
            names = "--allow",
            paramLabel = "HOST",
            description = "A further host that the build needs. You can repeat this flag.")
    private List<String> moreHosts = new ArrayList<>();

    @Override
    public Integer call() throws RunFailure, IOException {
        LocalClone clone = LocalClone.containing(directory);
        RemoteRepository remote = RemoteRepository.of(
                url == null ? clone.originUrl() : url, apiUrl == null ? null : Urls.base("--api-url", apiUrl));
        Optional<Build> build = suggestBuild(new BuildFiles(clone.root()));
        RecipeFile recipe = new RecipeFile(
                template,
                name == null ? nameFor(remote.repo()) : name,
                cluster().namespaceFlag().orElse(null),
                remote,
                requireNonNullElse(tokenKey, remote.usualTokenKey()),
                build.orElse(null),
                image == null ? build.map(Build::image).orElse(null) : image,
                Stream.concat(build.stream().map(Build::hosts).flatMap(List::stream), moreHosts.stream())
                        .distinct()
                        .toList());
        String text = requireValid(recipe.text());
        if (STDOUT.equals(file)) {
            terminal().println(text.stripTrailing());
        } else {
            Path target = Path.of(requireNonNullElse(file, recipe.name() + ".yaml"));
            create(target, text);
            printNextSteps(recipe, target);
        }
        return 0;
    }

    private Optional<Build> suggestBuild(BuildFiles files) throws RunFailure {
        List<BuildTool> used = BuildTool.usedIn(files);
        if (tool != null && !used.contains(tool)) {
            throw new RunFailure("the repository's top folder has no " + String.join(" or ", tool.markers()));
        }
        if (used.isEmpty()) {
            terminal()
                    .printWarning(
                            "the repository's top folder has no build file that init knows. Add your own setup and checks.");
            return Optional.empty();
        }
        Suggestion suggestion = firstWithChecks(tool == null ? used : List.of(tool), files);
        BuildTool chosen = suggestion.tool();
        Build build = suggestion.build();
        if (tool == null && used.size() > 1) {
            terminal()
                    .printWarning("the recipe builds with " + chosen + ". To use "
                            + used.stream()
                                    .filter(other -> other != chosen)
                                    .map(BuildTool::toString)
                                    .collect(joining(" or "))
                            + " instead, pass --build.");
        }
        if (build.checks().isEmpty()) {
            terminal().printWarning("no tests were found, so the recipe has no checks. Add your own.");
        }
        if (build.hosts().isEmpty() && moreHosts.isEmpty() && !build.setup().isEmpty()) {
            terminal()
                    .printWarning(
                            "the build files name no package registry. Unless the chart allows yours, the first run stops in its setup, at no cost, and prints the host to add.");
        }
        return Optional.of(build);
    }

    private record Suggestion(BuildTool tool, Build build) {}

    /** Falls back to the first tool if none finds a check. */
    private static Suggestion firstWithChecks(List<BuildTool> tools, BuildFiles files) throws RunFailure {
        List<Suggestion> suggestions = new ArrayList<>();
        for (BuildTool candidate : tools) {
            suggestions.add(new Suggestion(candidate, candidate.suggest(files)));
            if (!suggestions.getLast().build().checks().isEmpty()) {
                return suggestions.getLast();
            }
        }
        return suggestions.getFirst();
    }

    private String nameFor(RepoName repo) {
        String words = repo.name().toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", "-");
        String start = words.substring(0, Math.min(words.length(), MAX_REPO_CHARS_IN_NAME));
        return (start + "-" + template).replaceAll("-+", "-").replaceFirst("^-", "");
    }

    /** A flag can have a value that no recipe may have. */
    private static String requireValid(String text) throws RunFailure {
        List<LintProblem> problems = Linter.lint(
                ManifestFiles.parse("the recipe", text), Chart.defaults().pods());
        if (!problems.isEmpty()) {
            throw new RunFailure("nothing was written, because the recipe would not be valid:\n"
                    + problems.stream()
                            .map(problem -> "  " + problem.field() + ": " + problem.cause())
                            .distinct()
                            .collect(joining("\n")));
        }
        return text;
    }

    private static void create(Path target, String text) throws RunFailure {
        try {
            Files.writeString(target, text, StandardOpenOption.CREATE_NEW);
        } catch (FileAlreadyExistsException _) {
            throw new RunFailure(target + " already exists. Delete it, or name another file");
        } catch (IOException e) {
            throw new RunFailure("could not create " + target, e);
        }
    }

    private void printNextSteps(RecipeFile recipe, Path target) {
        SuggestedCommands commands = cluster().suggest();
        terminal()
                .println("Wrote the recipe " + recipe.name() + " for "
                        + recipe.remote().repo() + " to " + target + ".");
        terminal()
                .println("Read it, above all its commands and hosts. The Secret agent-secrets needs the keys "
                        + recipe.tokenKey() + " and ANTHROPIC_API_KEY.");
        terminal().println("  To apply it: " + commands.kubectl("apply", "-f", target.toString()));
        terminal().println("  To check it: " + commands.plugin("doctor", recipe.name()));
        terminal().println("  To use it:   " + template.usage(recipe.name(), commands));
    }
}
