package dev.postern.planner.repos;

import static dev.postern.planner.problem.Problem.quoted;

import dev.postern.common.text.Globs;
import dev.postern.crds.Reason;
import dev.postern.crds.RepoSelection;
import dev.postern.crds.definition.DeliverySpec;
import dev.postern.planner.field.BrokerParameters;
import dev.postern.planner.field.RepoPaths;
import dev.postern.planner.problem.ListEntry;
import dev.postern.planner.problem.Problem;
import dev.postern.planner.problem.Problems;
import dev.postern.planner.request.RunRequest;
import dev.postern.planner.validate.RunRules;
import dev.postern.protocol.remote.RepoName;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** The rules for the {@code repos} of a spawner or a campaign. */
public final class SelectionRules {

    private static final String NAMES = "repos.names";
    private static final String OWNER = "repos.owner";
    private static final String TOPICS = "repos.topics";

    /** The default branch of each repository is not known before it is cloned, but it is nearly always one of these. */
    private static final Set<String> USUAL_DEFAULT_BRANCHES = Set.of("main", "master", "trunk");

    private SelectionRules() {}

    public static List<Problem> check(RepoSelection selection) {
        Problems problems = new Problems();
        String owner = selection.owner();
        if (owner == null && selection.names().isEmpty()) {
            problems.add(Reason.INVALID_REPO, "repos", "repos selects nothing: set names, owner or both");
        }
        if (owner != null && parse(owner + "/x").isEmpty()) {
            problems.add(
                    Reason.INVALID_REPO,
                    OWNER,
                    OWNER + " is " + quoted(owner)
                            + ", but must be the name of one organization or user, such as acme");
        }
        if (owner == null && !selection.topics().isEmpty()) {
            problems.add(
                    Reason.INVALID_REPO,
                    TOPICS,
                    "topics choose among an owner's repositories: set " + OWNER + ", or remove topics");
        }
        ListEntry.of(TOPICS, selection.topics()).stream()
                .filter(topic -> !topic.value().matches("[\\p{Alnum}][\\p{Alnum}.-]{0,49}"))
                .forEach(topic -> problems.add(
                        Reason.INVALID_REPO,
                        topic.field(),
                        quoted(topic.value()) + " in topics must be one topic, such as node, and cannot be a glob"));
        ListEntry.of(NAMES, selection.names()).stream()
                .filter(name -> parse(name.value()).isEmpty())
                .forEach(name -> problems.add(RepoPaths.notAName(name.field(), name.value())));
        RepoPaths.checkGlobs("repos.exclude", selection.exclude()).forEach(problems::add);
        return problems.toList();
    }

    /** The problems of the recipe, with the parameters and the branch of the spawner or the campaign, that stop it from serving any selection. */
    public static List<Problem> checkRecipe(RunRequest request) {
        Problems problems = new Problems();
        if (request.recipe().delivery() == null) {
            problems.add(RunRules.needsDelivery("repos"));
        } else if (RepoScope.allowOf(request.recipe()).isEmpty()) {
            problems.add(
                    Reason.REPO_NOT_ALLOWED,
                    "repos",
                    "the recipe " + request.recipeName()
                            + " works only on its own repository: list the others in its resources.repos[0].allow");
        }
        if (request.spec().parameters().keySet().stream().anyMatch(BrokerParameters::includes)) {
            problems.add(
                    Reason.NO_CREDENTIAL,
                    "parameters",
                    "a broker's credential cannot list repositories: with repos, use the recipe's token_secret or github_app");
        }
        checkBranch(request).ifPresent(problems::add);
        return problems.toList();
    }

    /** A branch that equals the recipe's base is left to {@link RunRules}, which rejects it for every run. */
    private static Optional<Problem> checkBranch(RunRequest request) {
        DeliverySpec delivery = request.recipe().delivery();
        String branch = request.branch();
        if (delivery == null
                || branch.equals(delivery.pullRequest().base())
                || !USUAL_DEFAULT_BRANCHES.contains(branch)) {
            return Optional.empty();
        }
        return Optional.of(
                new Problem(
                        Reason.INVALID_BRANCH,
                        "branch",
                        "the branch " + branch
                                + " is usually a repository's default branch, which Postern never pushes to: set branch to another name, or omit it"));
    }

    /** The operator reports each of these for its one repository, and serves the others. */
    public static List<Problem> checkNamesAllowed(RepoSelection selection, RepoScope scope) {
        Predicate<String> isAllowedOrExcluded = scope.permitted().or(Globs.anyOf(selection.exclude()));
        return ListEntry.of(NAMES, selection.names()).stream()
                .filter(name -> !isAllowedOrExcluded.test(name.value()))
                .map(name ->
                        new Problem(Reason.REPO_NOT_ALLOWED, name.field(), RepoScope.notAllowedMessage(name.value())))
                .toList();
    }

    private static Optional<RepoName> parse(String name) {
        return RepoPaths.parse(name).filter(repo -> !repo.hasNestedOwner());
    }
}
