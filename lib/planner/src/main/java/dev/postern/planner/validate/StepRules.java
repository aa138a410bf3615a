package dev.postern.planner.validate;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.postern.agents.spi.Capability;
import dev.postern.common.text.Json;
import dev.postern.common.text.Text;
import dev.postern.crds.Reason;
import dev.postern.crds.definition.Recipe;
import dev.postern.crds.definition.VerifySpec;
import dev.postern.planner.field.ArgumentLimits;
import dev.postern.planner.problem.ListEntry;
import dev.postern.planner.problem.Problems;
import dev.postern.planner.run.ResolvedRecipe;
import dev.postern.protocol.command.ShellStep;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The rules for a recipe's setup, checks, rounds and skills. */
final class StepRules {
    /** The commands are in the plan Secret three times, beside the prompt. */
    private static final int MAX_COMMAND_BYTES = 32 << 10;

    private StepRules() {}

    static void check(Recipe recipe, ResolvedRecipe resolved, Problems problems) {
        if (recipe.delivery() == null && recipe.verify() != null) {
            problems.add(RunRules.needsDelivery("verify"));
        }
        if (recipe.delivery() == null && recipe.maxRounds() != null) {
            problems.add(RunRules.needsDelivery("maxRounds"));
        }
        if (!recipe.setup().isEmpty() && !recipe.hasShell() && recipe.verify() == null) {
            problems.add(
                    Reason.UNENFORCEABLE_SETTING,
                    "setup",
                    "with shell: false, setup runs only in the verifier: add verify, or remove setup");
        }
        if (!recipe.skills().isEmpty()
                && !problems.hasAt("model")
                && !resolved.agent().model().has(Capability.MODEL_CALLS)) {
            problems.add(
                    Reason.UNENFORCEABLE_SETTING,
                    "skills",
                    resolved.agent().model().cli().title()
                            + " cannot use skills; remove the setting, or choose another model");
        }
        checkCommands("setup", recipe.setup(), problems);
        if (recipe.verify() != null) {
            checkVerify(recipe.verify(), problems);
        }
    }

    private static void checkVerify(VerifySpec verify, Problems problems) {
        Set<String> names = new HashSet<>();
        for (ListEntry<VerifySpec.Check> entry : ListEntry.of("verify.checks", verify.checks())) {
            String name = entry.value().name();
            if (name.equals(ShellStep.SETUP) || !names.add(name)) {
                problems.add(
                        Reason.INVALID_CHECK,
                        entry.field() + ".name",
                        "the name " + name + " is already that of "
                                + (names.contains(name) ? "another check" : "the recipe's setup")
                                + ": give each check a name of its own");
            }
            if (entry.value().run().isBlank()) {
                problems.add(
                        Reason.INVALID_CHECK,
                        entry.field() + ".run",
                        "the check " + name + " has no command, so it would always pass: write one in run");
            }
        }
        if (verify.resources() != null) {
            checkResources(verify.resources(), problems);
        }
        checkCommands(
                "verify.checks",
                verify.checks().stream().map(VerifySpec.Check::run).toList(),
                problems);
    }

    private static void checkResources(VerifySpec.VerifierResources resources, Problems problems) {
        Stream.concat(resources.requests().keySet().stream(), resources.limits().keySet().stream())
                .filter(name -> !name.matches("cpu|memory|ephemeral-storage|hugepages-.+|.+/.+"))
                .forEach(
                        name -> problems.add(
                                Reason.INVALID_CHECK,
                                "verify.resources",
                                "verify.resources names " + Text.singleLine(name)
                                        + ", which is not a resource: use cpu, memory, ephemeral-storage, or a name such as nvidia.com/gpu"));
        resources.requests().forEach((name, request) -> {
            if (request.compareTo(resources.limits().getOrDefault(name, request)) > 0) {
                problems.add(
                        Reason.INVALID_CHECK,
                        "verify.resources",
                        "verify.resources requests more " + Text.singleLine(name)
                                + " than its limit: lower the request, or raise the limit");
            }
        });
    }

    private static void checkCommands(String field, List<String> commands, Problems problems) {
        String all = String.join("", commands);
        if (Json.write(all).getBytes(UTF_8).length > MAX_COMMAND_BYTES) {
            problems.add(
                    Reason.ARGUMENT_TOO_LONG,
                    field,
                    "the commands of " + field
                            + " are past the limit of 32 KiB together: move them into a script in the Station's image");
        } else {
            ArgumentLimits.check(field, "a command of " + field, all).ifPresent(problems::add);
        }
    }
}
