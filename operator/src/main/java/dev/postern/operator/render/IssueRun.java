package dev.postern.operator.render;

import static java.util.Objects.requireNonNull;

import dev.postern.crds.Agent;
import dev.postern.crds.Api;
import dev.postern.crds.DeliverySpec;
import dev.postern.protocol.CourierPlan;
import dev.postern.protocol.CredentialSource;
import dev.postern.protocol.Network;
import dev.postern.protocol.RepoName;
import java.net.URI;
import java.util.Optional;

/** What is particular to an Agent that a spawner made for an issue. */
public final class IssueRun {
    /** The issue's number. The pull request closes it, and the agent must report a result. */
    public static final String ANNOTATION = Api.GROUP + "/issue";

    /** The parameter that follows the prompt, so that a recipe needs no placeholder for it. */
    public static final String FOLLOW_UP = "follow_up";

    /** Where a recipe's issues are, and the way to them. */
    public record Target(URI apiUrl, RepoName repo, CredentialSource credential) {}

    private IssueRun() {}

    public static Target target(Run run) throws Refusal {
        DeliverySpec delivery = run.recipe().delivery();
        if (delivery == null) {
            throw new Refusal("NoDelivery", "issues needs a recipe with delivery");
        }
        CourierPlan plan = Deliveries.plan(run, delivery, Repos.clones(run), Network.DIRECT);
        return new Target(
                plan.pullRequest().apiUrl(),
                plan.pullRequest().target(),
                requireNonNull(plan.remote().credential()));
    }

    /** A redelivery is for the issue that its original was for. */
    static Optional<String> number(Run run) {
        Agent agent = run.redelivery() == null ? run.agent() : run.redelivery().original();
        return Optional.ofNullable(agent.getMetadata().getAnnotations().get(ANNOTATION))
                .filter(number -> number.matches("\\d+"));
    }

    static String followUp(Run run) {
        return number(run)
                .map(_ -> run.spec().parameters().get(FOLLOW_UP))
                .map(text -> "\n\n" + text)
                .orElse("");
    }
}
