package dev.postern.planner.validate;

import static java.util.stream.Collectors.toSet;

import dev.postern.crds.Api;
import dev.postern.crds.Reason;
import dev.postern.crds.Resources;
import dev.postern.planner.container.ExposedKey;
import dev.postern.planner.container.RunContainer;
import dev.postern.planner.container.RunContainers;
import dev.postern.planner.metadata.ObjectNames;
import dev.postern.planner.plan.RunPlans;
import dev.postern.planner.problem.Refusal;
import dev.postern.planner.resolve.ResolvedRun;
import dev.postern.planner.resolve.RunRequest;
import dev.postern.planner.run.SecretUse;
import java.util.Set;
import java.util.stream.Stream;

/** Follows each secret of a run to the containers that get it. */
public final class CredentialRoutes {
    private CredentialRoutes() {}

    /** Refuses a run in which a sink's headers, an App's key, or with delivery any git credential, would reach the agent or the Station's containers. */
    public static void check(ResolvedRun resolved, RunPlans plans) throws Refusal {
        RunRequest run = resolved.run();

        check(
                "the git credential",
                run.recipe().delivery() == null ? appKeys(run).collect(toSet()) : gitKeys(run),
                plans);
        check("a sink credential", Set.copyOf(plans.sinks().keys()), plans);
        if (run.recipe().maxTokens() != null) {
            check("the budgeted model credential", Set.copyOf(plans.gatewayKeys()), plans);
        }
        for (String key : plans.gatewayKeys()) {
            if (gitKeys(run).contains(key)) {
                throw new Refusal(
                        Reason.CREDENTIAL_MAPPED,
                        "resources.secrets",
                        "the git credential's key " + key
                                + " is also the model's, and the gateway holds no git credential");
            }
        }
        if (run.redelivery() == null
                && resolved.models().gatewayApis().findAny().isPresent()) {
            checkMounts(resolved);
        }
    }

    /** A variable can be withheld from the agent, and a file cannot. */
    private static void checkMounts(ResolvedRun resolved) throws Refusal {
        for (SecretUse use : resolved.station().secretsMountedInAgent()) {
            if (resolved.environment().modelKeys().stream()
                    .anyMatch(key -> use.readsAnyOf(key.secret(), Set.of(key.key())))) {
                throw new Refusal(
                        Reason.CREDENTIAL_ROUTE,
                        "template.spec",
                        "the Station's " + use.description() + " would give the agent a model's key in " + use.secret()
                                + ": name only other keys in its items");
            }
        }
    }

    private static void check(String what, Set<String> guarded, RunPlans plans) throws Refusal {
        for (RunContainer container : RunContainers.all()) {
            for (ExposedKey exposed : container.exposedKeys(plans)) {
                if (guarded.contains(exposed.key())) {
                    throw new Refusal(
                            Reason.CREDENTIAL_MAPPED,
                            exposed.field(),
                            what + "'s key " + exposed.key() + " is also mapped into the " + container.name() + ", as "
                                    + exposed.exposedAs());
                }
            }
        }

        for (SecretUse use : plans.station().secretUses()) {
            if (use.secret().startsWith(ObjectNames.PLAN_PREFIX)) {
                throw new Refusal(
                        Reason.CREDENTIAL_ROUTE,
                        "template.spec",
                        "the Station's " + use.description()
                                + " reads a run's plan, which may hold a broker credential");
            }
            if (use.readsAnyOf(Api.SECRET, guarded)) {
                throw new Refusal(
                        Reason.CREDENTIAL_ROUTE,
                        "template.spec",
                        "the Station's " + use.description() + " would expose " + what + " in " + Api.SECRET
                                + ": name only other keys");
            }
        }
    }

    public static Set<String> gitKeys(RunRequest run) {
        return Stream.concat(appKeys(run), run.repos().stream().flatMap(repo -> Stream.ofNullable(repo.tokenSecret())))
                .collect(toSet());
    }

    private static Stream<String> appKeys(RunRequest run) {
        return run.repos().stream()
                .flatMap(repo -> Stream.ofNullable(repo.githubApp()))
                .map(Resources.GitHubAppRef::keySecret);
    }
}
