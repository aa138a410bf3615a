package dev.postern.planner.resolve;

import static java.util.Objects.requireNonNullElse;

import dev.postern.common.text.Text;
import dev.postern.crds.Reason;
import dev.postern.crds.definition.DeliverySpec;
import dev.postern.crds.definition.Recipe;
import dev.postern.planner.field.BrokerParameters;
import dev.postern.planner.problem.Problems;
import dev.postern.planner.request.RunRequest;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Fills {@code {name}} from an Agent's parameters. */
public final class Placeholders {
    private static final Pattern PLACEHOLDER = Pattern.compile("\\{([A-Za-z0-9_.-]+)}");

    /** The braces in a body that need no parameter: the summary's position, shell variables, and code spans. */
    private static final Pattern NOT_A_PLACEHOLDER = Pattern.compile("\\{summary}|\\$\\{|`[^`]*+`");

    /** The agent's own title, unless a parameter has this name. */
    static final String TITLE = "title";

    /** How much of a list of names a message shows. */
    private static final int LISTED_CHARS = 300;

    private Placeholders() {}

    /** The names in a recipe's prompt that these parameters leave as typed. */
    public static List<String> unfilledInPrompt(Recipe recipe, Map<String, String> parameters) {
        return unfilled(recipe.prompt(), parameters);
    }

    /** The same, but without the braces of shell variables and code spans. */
    public static List<String> unfilledOutsideCode(String prompt, Set<String> parameters) {
        return unfilled(NOT_A_PLACEHOLDER.matcher(prompt).replaceAll(" "), Map.of()).stream()
                .filter(name -> !parameters.contains(name))
                .toList();
    }

    /** Reports each template that would show a placeholder in the pull request. A prompt keeps its unknown braces. */
    public static void checkFilled(Recipe recipe, Map<String, String> parameters, Problems problems) {
        for (Template template : templates(recipe)) {
            List<String> missing = template.unfilled(parameters);
            if (!missing.isEmpty()) {
                problems.add(
                        Reason.MISSING_PARAMETER,
                        "parameters",
                        "the recipe's " + template.field() + " needs the parameter" + (missing.size() > 1 ? "s " : " ")
                                + listed(missing) + ", but the Agent has "
                                + (parameters.isEmpty() ? "none" : "only " + listed(new TreeSet<>(parameters.keySet())))
                                + "; pass what is missing, or correct the template");
            }
        }
    }

    /** For previewing a run: each parameter that the pull request needs and the Agent lacks gets a sample value. */
    public static RunRequest withSamples(RunRequest run) {
        return run.withSampleParameters(templates(run.recipe()).stream()
                .flatMap(template -> template.unfilled(Map.of()).stream())
                .toList());
    }

    private record Template(String field, String text) {
        static Template withSummary(String field, @Nullable String text) {
            return new Template(
                    field,
                    NOT_A_PLACEHOLDER.matcher(requireNonNullElse(text, "")).replaceAll(" "));
        }

        List<String> unfilled(Map<String, String> parameters) {
            return Placeholders.unfilled(text, parameters).stream()
                    .filter(name -> !name.equals(TITLE))
                    .toList();
        }
    }

    private static List<Template> templates(Recipe recipe) {
        if (recipe.delivery() == null) {
            return List.of();
        }
        DeliverySpec.PullRequest wanted = recipe.delivery().pullRequest();
        return List.of(
                new Template("titleTemplate", wanted.titleTemplate()),
                Template.withSummary("bodyTemplate", wanted.bodyTemplate()),
                Template.withSummary("commitMessage", recipe.delivery().commitMessage()));
    }

    private static List<String> unfilled(String template, Map<String, String> parameters) {
        return PLACEHOLDER
                .matcher(template)
                .results()
                .map(placeholder -> placeholder.group(1))
                .filter(name -> !parameters.containsKey(name) && !BrokerParameters.includes(name))
                .distinct()
                .toList();
    }

    private static String listed(Collection<String> names) {
        return Text.truncate(String.join(", ", names), LISTED_CHARS);
    }

    /**
     * It makes one pass, so a value is never searched for placeholders. It stops early once the result is longer than
     * {@code limit} chars, so that a large value named many times cannot exhaust the operator's memory.
     */
    static String fill(String template, Map<String, String> parameters, UnaryOperator<String> escape, int limit) {
        StringBuilder filled = new StringBuilder();
        Matcher placeholder = PLACEHOLDER.matcher(template);
        while (filled.length() <= limit && placeholder.find()) {
            String name = placeholder.group(1);
            String value = BrokerParameters.includes(name) ? null : parameters.get(name);
            placeholder.appendReplacement(
                    filled, Matcher.quoteReplacement(value == null ? placeholder.group() : escape.apply(value)));
        }
        return filled.length() > limit
                ? filled.toString()
                : placeholder.appendTail(filled).toString();
    }
}
