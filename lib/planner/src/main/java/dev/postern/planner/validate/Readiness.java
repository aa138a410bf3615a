package dev.postern.planner.validate;

import dev.postern.crds.AgentSpec;
import dev.postern.crds.Reason;
import dev.postern.crds.Recipe;
import dev.postern.crds.StationSpec;
import dev.postern.planner.plan.RepoPlans;
import dev.postern.planner.pod.RunManifests;
import dev.postern.planner.problem.Refusal;
import dev.postern.planner.resolve.Placeholders;
import dev.postern.planner.resolve.RunRequest;
import dev.postern.planner.run.PodSettings;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Whether a recipe could run on a Station, found by rendering a run of it. */
public record Readiness(PodSettings settings) {
    /** A Station that says nothing of its own. */
    public static final StationSpec PLAIN = new KubernetesSerialization()
            .unmarshal("agentDefRef: plain\ntemplate: { spec: { containers: [{ name: agent }] } }", StationSpec.class);

    /** A recipe by itself: it passes if it could run on any of these, since a Station's own fault is that Station's to show. */
    public Optional<String> checkOnAny(Recipe recipe, StationSpec first, List<StationSpec> others) throws Refusal {
        try {
            return check(recipe, first);
        } catch (Refusal refusal) {
            for (StationSpec other : others) {
                try {
                    return check(recipe, other);
                } catch (Refusal another) {
                    refusal.addSuppressed(another);
                }
            }
            throw refusal;
        }
    }

    /** Returns what its Agents must bring, if anything. */
    public Optional<String> check(Recipe recipe, StationSpec station) throws Refusal {
        try {
            render(recipe, station, Map.of());
            return Optional.empty();
        } catch (Refusal refusal) {
            if (refusal.reason() != Reason.NO_CREDENTIAL) {
                throw refusal;
            }
            // A broker overrules an App, but is no excuse for one that could never work.
            if (recipe.resources().repos().stream().anyMatch(repo -> repo.githubApp() != null)) {
                throw refusal;
            }
            render(
                    recipe,
                    station,
                    Map.of(RepoPlans.BROKER_CREDENTIAL, "sample", RepoPlans.BROKER_URL, "https://broker.example.com"));
            return Optional.of("it has no token_secret or github_app, so each Agent must name a broker");
        }
    }

    /** An Agent can bring a targetRepo and parameters, so the sample does. */
    private void render(Recipe recipe, StationSpec station, Map<String, String> parameters) throws Refusal {
        AgentSpec spec = AgentSpec.of("sample", parameters).withTargetRepo("sample/sample");
        RunManifests.render(Placeholders.withSamples(RunRequest.sample(spec, station, recipe)), settings);
    }
}
