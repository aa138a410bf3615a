package dev.postern.cli.commands;

import static java.util.Objects.requireNonNull;

import dev.postern.cli.base.ClusterConnection;
import dev.postern.cli.base.Subcommand;
import dev.postern.common.RunFailure;
import dev.postern.crds.agent.Agent;
import dev.postern.crds.campaign.AgentCampaign;
import dev.postern.crds.definition.AgentDefinition;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Answers kubectl's shell completion, which passes the words typed so far through {@code kubectl_complete-agent}. */
@CommandLine.Command(name = "__complete", hidden = true)
final class CompleteCommand extends Subcommand {
    /** The last line of the output tells the shell whether to offer file names too. */
    private static final String WITH_FILES = ":0";

    private static final String WITHOUT_FILES = ":4";

    private static final Map<String, Class<? extends HasMetadata>> KINDS =
            Map.of("AGENT", Agent.class, "RECIPE", AgentDefinition.class, "CAMPAIGN", AgentCampaign.class);

    @CommandLine.Parameters
    private List<String> words = new ArrayList<>();

    @CommandLine.Spec
    private @Nullable CommandSpec spec;

    private record Completion(Stream<String> candidates, boolean withFiles) {}

    @Override
    public Integer call() {
        String prefix = words.isEmpty() ? "" : words.getLast();
        Completion completion = complete(words.subList(0, Math.max(0, words.size() - 1)), prefix);
        completion.candidates().filter(word -> word.startsWith(prefix)).sorted().forEach(terminal()::println);
        terminal().println(completion.withFiles() ? WITH_FILES : WITHOUT_FILES);
        return 0;
    }

    private Completion complete(List<String> earlierWords, String prefix) {
        CommandSpec root = requireNonNull(spec).root();
        CommandSpec command = root;
        int position = 0;
        boolean isFlagValue = false;
        for (String word : earlierWords) {
            CommandLine below = command.subcommands().get(word);
            position += below == null && !isFlagValue && !word.startsWith("-") ? 1 : 0;
            command = below == null ? command : below.getCommandSpec();
            OptionSpec flag = command.optionsMap().get(word);
            isFlagValue = flag != null && flag.arity().max() > 0;
        }
        Map<String, OptionSpec> flags = command.optionsMap();
        if (isFlagValue) {
            return completeFlagValue(
                    requireNonNull(flags.get(earlierWords.getLast())).paramLabel());
        }
        int index = position;
        String argumentLabel = command.positionalParameters().stream()
                .filter(argument -> argument.index().contains(index))
                .findFirst()
                .map(ArgSpec::paramLabel)
                .orElse("");
        boolean withFiles = argumentLabel.matches(".*(FILE|DIRECTORY)");
        if (prefix.startsWith("-")) {
            return new Completion(flags.keySet().stream(), withFiles);
        }
        return new Completion(
                command.subcommands().isEmpty()
                        ? objectNames(argumentLabel)
                        : command.subcommands().keySet().stream().filter(name -> !name.startsWith("_")),
                withFiles);
    }

    /** A label such as {@code json|yaml} lists the flag's values. */
    private static Completion completeFlagValue(String label) {
        return new Completion(
                label.contains("|") ? Stream.of(label.split("\\|")) : Stream.empty(), label.equals("FILE"));
    }

    private Stream<String> objectNames(String argumentLabel) {
        Class<? extends HasMetadata> kind = KINDS.get(argumentLabel.replaceFirst("\\|.*", ""));
        if (kind == null) {
            return Stream.empty();
        }
        ClusterConnection typedConnection = new ClusterConnection();
        try {
            new CommandLine(typedConnection)
                    .setUnmatchedArgumentsAllowed(true)
                    .setExpandAtFiles(false)
                    .parseArgs(words.toArray(String[]::new));
            return typedConnection.namesOf(kind).stream();
        } catch (RunFailure | KubernetesClientException | CommandLine.ParameterException _) {
            // A shell cannot show an error during completion.
            return Stream.empty();
        }
    }
}
