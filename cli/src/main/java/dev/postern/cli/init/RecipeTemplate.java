package dev.postern.cli.init;

import dev.postern.cli.output.SuggestedCommands;
import java.util.Locale;

/** The tasks for which {@code init} writes a recipe. {@code make golden} writes each to {@code examples/recipes}. */
enum RecipeTemplate {
    TASK("Does the task that you describe when you start a run.", """
            {task}

            Make the smallest change that does this, and add or update the tests for it. Then commit.""", "{title}"),
    FIX_ISSUE(
            "Opens a pull request for each issue that gets the label agent-ready, and follows up on comments and reviews.",
            """
            Resolve issue {issue_number}: {issue_title}

            {issue_body}

            If the issue reports a fault, first write a test that fails because of it, and then fix the cause.
            Change only what the issue asks for, and commit. If it is unclear what is wanted, ask, and do not guess.""",
            "{issue_title}"),
    UPGRADE_DEPENDENCY("Upgrades one dependency, and mends what the new version breaks.", """
            Upgrade the dependency {dependency} to its newest stable release.

            Use the package manager, so that the lock file stays consistent, and leave the other dependencies as they are.
            Read the package's changelog, and adapt our code to each breaking change that affects it.
            Do not delete, skip or weaken a test. Commit, and say in your summary which breaking changes you found.
            If the dependency is already at that release, change nothing.""", "Upgrade {dependency}"),
    MEND_FLAKY_TEST(
            "Finds out why a test fails only sometimes, and fixes the cause.", """
            The test {test} fails only sometimes.

            First make it fail, for example by running it many times, under load or in another order. Then fix the cause,
            which may be in the test or in the code that it tests. A retry, a longer sleep or a skipped test is not a fix.
            Commit, and say in your summary what the cause was, and how often the test failed before and after your change.
            If you cannot make it fail, change nothing, and say what you tried.""", "Mend the flaky test {test}"),
    MIGRATE_FLEET("Makes one change in many repositories, and holds each result until you approve it.", """
            Make this change in {repo}: {change}

            Follow the repository's own conventions, and mend whatever the change breaks. Do not delete, skip or weaken a test.
            If the repository already has the change, or the change does not apply to it, change nothing. Otherwise commit.""", "{title}");

    private final String purpose;
    private final String prompt;
    private final String title;

    RecipeTemplate(String purpose, String prompt, String title) {
        this.purpose = purpose;
        this.prompt = prompt;
        this.title = title;
    }

    String purpose() {
        return purpose;
    }

    String prompt() {
        return prompt;
    }

    String title() {
        return title;
    }

    /** Returns what to do once the objects have been applied. */
    String usage(String name, SuggestedCommands commands) {
        return switch (this) {
            case TASK -> commands.plugin("run", name, "--follow", "-p", "task=Describe the task here");
            case FIX_ISSUE -> "add the label agent-ready to an issue";
            case UPGRADE_DEPENDENCY -> commands.plugin("run", name, "--follow", "-p", "dependency=NAME");
            case MEND_FLAKY_TEST -> commands.plugin("run", name, "--follow", "-p", "test=NAME");
            case MIGRATE_FLEET -> "give the campaign your change and your repositories, and remove its suspend";
        };
    }

    /** The name that {@code --template} takes. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
