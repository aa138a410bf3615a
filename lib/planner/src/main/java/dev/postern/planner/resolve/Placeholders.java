package dev.postern.planner.resolve;

import static java.util.Objects.requireNonNullElse;

import dev.postern.common.text.Text;
import dev.postern.crds.DeliverySpec;
import dev.postern.crds.Reason;
import dev.postern.crds.Recipe;
import dev.postern.planner.plan.RepoPlans;
import dev.postern.planner.problem.Refusal;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Fills {@code {name}} from an Agent's parameters. */
public final class Placeholders {
    private static final Pattern PLACEHOLDER = Pattern.compile("\\{([A-Za-z0-9_.-]+)}");

    /** In a body, the summary's place, and code, whose braces stay as typed unless a parameter has that name. */
    private static final Pattern NO_PARAMETER = Pattern.compile("\\{summary}|\\$\\{|`[^`]*+`");

    /** How much of a list of names a message shows. */
    private static final int LISTED_CHARS = 300;

    private Placeholders() {}

    /** The names in a recipe's prompt that these parameters leave as typed. */
    public static List<String> unfilledInPrompt(Recipe recipe, Map<String, String> parameters) {
        return unfilled(recipe.prompt(), parameters);
    }

    /** Refuses a run whose pull request would show a placeholder. A prompt may hold any braces, and keeps them. */
    public static void checkFilled(RunRequest run) throws Refusal {
        Map<String, String> parameters = run.spec().parameters();
        for (Template template : templates(run.recipe())) {
            List<String> missing = unfilled(template.text(), parameters);
            if (!missing.isEmpty()) {
                throw new Refusal(
                        Reason.MISSING_PARAMETER,
                        "parameters",
                        "the recipe's " + template.field() + " needs the parameter" + (missing.size() > 1 ? "s " : " ")
                                + listed(missing) + ", but the Agent has "
                                + (parameters.isEmpty()
                                        ? "none"
                                        : "only " + listed(new TreeSet<>(parameters.keySet()))));
            }
        }
    }

    /** For judging a recipe without an Agent: each name that its templates need and the run lacks gets a sample. */
    public static RunRequest withSamples(RunRequest run) {
        return run.withSamples(templates(run.recipe()).stream()
                .flatMap(template -> unfilled(template.text(), Map.of()).stream())
                .toList());
    }

    private record Template(String field, String text) {}

    private static List<Template> templates(Recipe recipe) {
        if (recipe.delivery() == null) {
            return List.of();
        }
        DeliverySpec.PullRequest wanted = recipe.delivery().pullRequest();
        return List.of(
                new Template("titleTemplate", wanted.titleTemplate()),
                new Template(
                        "bodyTemplate",
                        NO_PARAMETER
                                .matcher(requireNonNullElse(wanted.bodyTemplate(), ""))
                                .replaceAll(" ")));
    }

    private static List<String> unfilled(String template, Map<String, String> parameters) {
        return PLACEHOLDER
                .matcher(template)
                .results()
                .map(placeholder -> placeholder.group(1))
                .filter(name -> !parameters.containsKey(name) && !name.startsWith(RepoPlans.BROKER_CREDENTIAL))
                .distinct()
                .toList();
    }

    private static String listed(Collection<String> names) {
        return Text.truncate(String.join(", ", names), LISTED_CHARS);
    }

    /**
     * One pass, so a value is never searched for placeholders. It stops early once the result is longer than
     * {@code limit} chars, so that a large value named many times cannot exhaust the operator's memory.
     */
    public static String fill(
            String template, Map<String, String> parameters, UnaryOperator<String> escape, int limit) {
        StringBuilder filled = new StringBuilder();
        Matcher placeholder = PLACEHOLDER.matcher(template);
        while (filled.length() <= limit && placeholder.find()) {
            String name = placeholder.group(1);
            String value = name.startsWith(RepoPlans.BROKER_CREDENTIAL) ? null : parameters.get(name);
            placeholder.appendReplacement(
                    filled, Matcher.quoteReplacement(value == null ? placeholder.group() : escape.apply(value)));
        }
        return filled.length() > limit
                ? filled.toString()
                : placeholder.appendTail(filled).toString();
    }
}
