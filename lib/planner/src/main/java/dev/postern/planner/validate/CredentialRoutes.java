package dev.postern.planner.validate;

import static java.util.stream.Collectors.toSet;

import dev.postern.crds.Api;
import dev.postern.crds.Reason;
import dev.postern.crds.Resources;
import dev.postern.planner.metadata.ObjectNames;
import dev.postern.planner.plan.RunPlans;
import dev.postern.planner.problem.Refusal;
import dev.postern.planner.resolve.ResolvedRun;
import dev.postern.planner.resolve.RunRequest;
import io.fabric8.kubernetes.api.model.PodSpec;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Follows each secret of a run to the containers that get it. */
public final class CredentialRoutes {
    private CredentialRoutes() {}

    /** Refuses a run in which a sink's headers, an App's key, or with delivery any git credential, would reach the agent or the Station's containers. */
    public static void check(ResolvedRun resolved, RunPlans plans) throws Refusal {
        RunRequest run = resolved.run();
        PodSpec pod = resolved.stationPod();
        check(
                "the git credential",
                run.recipe().delivery() == null ? appKeys(run).collect(toSet()) : gitKeys(run),
                plans,
                pod);
        check("a sink credential", Set.copyOf(plans.sinks().keys()), plans, pod);
        if (run.recipe().maxTokens() != null) {
            check("the budgeted model credential", Set.copyOf(plans.gatewayKeys()), plans, pod);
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
        for (SecretUse use : SecretUse.mountedIn(resolved.stationAgent(), resolved.stationPod())
                .toList()) {
            if (resolved.environment().modelKeys().stream()
                    .anyMatch(key -> use.covers(key.secret(), Set.of(key.key())))) {
                throw new Refusal(
                        Reason.CREDENTIAL_ROUTE,
                        "template.spec",
                        "the Station's " + use.where() + " would give the agent a model's key in " + use.secret()
                                + ": name only other keys in its items");
            }
        }
    }

    private static void check(String what, Set<String> guarded, RunPlans plans, PodSpec pod) throws Refusal {
        for (Map.Entry<String, String> mapped : plans.agentKeys().entrySet()) {
            if (guarded.contains(mapped.getKey())) {
                throw new Refusal(
                        Reason.CREDENTIAL_MAPPED,
                        plans.agent().secrets().containsValue(mapped.getKey())
                                ? "resources.secrets"
                                : "resources.mcp_servers",
                        what + "'s key " + mapped.getKey() + " is also mapped into the agent, as " + mapped.getValue());
            }
        }

        for (SecretUse use : SecretUse.in(pod).toList()) {
            if (use.secret().startsWith(ObjectNames.PLAN_PREFIX)) {
                throw new Refusal(
                        Reason.CREDENTIAL_ROUTE,
                        "template.spec",
                        "the Station's " + use.where() + " reads a run's plan, which may hold a broker credential");
            }
            if (use.covers(Api.SECRET, guarded)) {
                throw new Refusal(
                        Reason.CREDENTIAL_ROUTE,
                        "template.spec",
                        "the Station's " + use.where() + " would expose " + what + " in " + Api.SECRET
                                + ": name only other keys");
            }
        }
    }

    /** Every secret of the run, for the courier to refuse: by Secret, the keys, or none for all of them. */
    public static Map<String, Set<String>> watched(ResolvedRun resolved, RunPlans plans) {
        RunRequest run = resolved.run();
        List<String> ours = Stream.of(
                        gitKeys(run),
                        plans.agentKeys().keySet(),
                        plans.gatewayKeys(),
                        plans.sinks().keys())
                .flatMap(Collection::stream)
                .toList();
        Stream<SecretUse> recipe =
                ours.isEmpty() ? Stream.empty() : Stream.of(new SecretUse("recipe", Api.SECRET, ours));
        Map<String, Set<String>> watched = new TreeMap<>();
        Stream.concat(recipe, SecretUse.in(resolved.stationPod()))
                .forEach(use -> watched.merge(use.secret(), new TreeSet<>(use.keys()), CredentialRoutes::union));
        return watched;
    }

    private static Set<String> union(Set<String> some, Set<String> more) {
        return some.isEmpty() || more.isEmpty()
                ? Set.of()
                : Stream.concat(some.stream(), more.stream()).collect(Collectors.toCollection(TreeSet::new));
    }

    private static Set<String> gitKeys(RunRequest run) {
        return Stream.concat(appKeys(run), run.repos().stream().flatMap(repo -> Stream.ofNullable(repo.tokenSecret())))
                .collect(toSet());
    }

    private static Stream<String> appKeys(RunRequest run) {
        return run.repos().stream()
                .flatMap(repo -> Stream.ofNullable(repo.githubApp()))
                .map(Resources.GitHubAppRef::keySecret);
    }
}
