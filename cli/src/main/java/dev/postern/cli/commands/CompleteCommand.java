package dev.postern.cli.commands;

import static java.util.Objects.requireNonNull;

import dev.postern.common.RunFailure;
import dev.postern.crds.Agent;
import dev.postern.crds.AgentDefinition;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

/** Answers kubectl's completion, which comes through {@code kubectl_complete-agent} with the words typed so far. */
@CommandLine.Command(name = "__complete", hidden = true)
final class CompleteCommand extends Subcommand {
    /** The last line of an answer says whether the shell may offer files too. */
    private static final String WITH_FILES = ":0";

    private static final String WITHOUT_FILES = ":4";

    @CommandLine.Parameters
    private List<String> words = new ArrayList<>();

    @CommandLine.Spec
    private CommandLine.Model.@Nullable CommandSpec spec;

    @Override
    public Integer call() {
        String typed = words.isEmpty() ? "" : words.getLast();
        CommandLine.Model.CommandSpec root = requireNonNull(spec).root();
        Optional<CommandLine.Model.CommandSpec> command = words.subList(0, Math.max(0, words.size() - 1)).stream()
                .flatMap(word -> Stream.ofNullable(root.subcommands().get(word)))
                .map(CommandLine::getCommandSpec)
                .findFirst();
        String wanted = command.flatMap(it -> it.positionalParameters().stream().findFirst())
                .map(CommandLine.Model.ArgSpec::paramLabel)
                .orElse("");
        String previous = words.size() < 2 ? "" : words.get(words.size() - 2);
        Optional<CommandLine.Model.OptionSpec> option = Optional.ofNullable(
                        command.orElse(root).optionsMap().get(previous))
                .filter(it -> it.arity().max() > 0);
        if (option.isPresent()) {
            String label = option.get().paramLabel();
            Stream.of(label.split("\\|"))
                    .filter(word -> label.contains("|") && word.startsWith(typed))
                    .forEach(terminal()::line);
            terminal().line(label.equals("FILE") ? WITH_FILES : WITHOUT_FILES);
            return 0;
        }
        Stream<String> candidates = typed.startsWith("-")
                ? command.orElse(root).optionsMap().keySet().stream()
                : command.isPresent()
                        ? names(wanted)
                        : root.subcommands().keySet().stream().filter(name -> !name.startsWith("_"));
        candidates.filter(word -> word.startsWith(typed)).sorted().forEach(terminal()::line);
        terminal().line(wanted.matches(".*(FILE|FOLDER)") ? WITH_FILES : WITHOUT_FILES);
        return 0;
    }

    private Stream<String> names(String wanted) {
        if (!wanted.matches("AGENT|RECIPE.*")) {
            return Stream.empty();
        }
        ClusterConnection typedSoFar = new ClusterConnection();
        try {
            new CommandLine(typedSoFar)
                    .setUnmatchedArgumentsAllowed(true)
                    .setExpandAtFiles(false)
                    .parseArgs(words.toArray(String[]::new));
            Class<? extends HasMetadata> kind = wanted.equals("AGENT") ? Agent.class : AgentDefinition.class;
            return typedSoFar.client().resources(kind).list().getItems().stream()
                    .map(item -> item.getMetadata().getName());
        } catch (RunFailure | KubernetesClientException | CommandLine.ParameterException _) {
            // A shell has nowhere to show an error.
            return Stream.empty();
        }
    }
}
