package dev.postern.cli.campaign;

import dev.postern.cli.base.Subcommand;
import dev.postern.client.CampaignSlices;
import dev.postern.common.RunFailure;
import dev.postern.common.text.Globs;
import dev.postern.common.text.Text;
import dev.postern.crds.Labels;
import dev.postern.crds.agent.Agent;
import dev.postern.crds.campaign.AgentCampaign;
import dev.postern.crds.campaign.CampaignRepo;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import picocli.CommandLine;

/** The base of the commands for a campaign that exists. */
abstract class CampaignSubcommand extends Subcommand {

    @CommandLine.Parameters(index = "0", paramLabel = "CAMPAIGN", description = "The name of an AgentCampaign.")
    private String name = "";

    /** @param repos the repositories that the campaign's counts cover, sorted by name */
    abstract int call(AgentCampaign campaign, List<CampaignRepo> repos) throws RunFailure, IOException;

    @Override
    public final Integer call() throws RunFailure, IOException {
        AgentCampaign campaign = cluster().campaign(name);
        return call(
                campaign,
                CampaignSlices.reposOf(cluster().client(), campaign).stream()
                        .filter(CampaignRepo::isShown)
                        .sorted(Comparator.comparing(CampaignRepo::name, String.CASE_INSENSITIVE_ORDER))
                        .toList());
    }

    /** @param pattern owner/name, a name alone, or a glob of either */
    private static List<CampaignRepo> matching(String pattern, List<CampaignRepo> repos) throws RunFailure {
        Predicate<String> matches = Globs.anyOf(List.of(pattern.contains("/") ? pattern : "*/" + pattern));
        List<CampaignRepo> found =
                repos.stream().filter(repo -> matches.test(repo.name())).toList();
        if (found.isEmpty()) {
            throw new RunFailure("the campaign has no repository " + pattern);
        }
        if (found.size() > 1 && !isGlob(pattern)) {
            throw new RunFailure(pattern + " could be "
                    + Text.shortList(found.stream().map(CampaignRepo::name).toList()) + ". Add the owner");
        }
        return found;
    }

    private static boolean isGlob(String pattern) {
        return pattern.contains("*") || pattern.contains("?");
    }

    /**
     * Returns the repositories that the patterns name. If the command does not apply to one of them, a glob skips it and an exact name fails.
     *
     * @param obstacle returns why the command does not apply to a repository
     */
    static List<CampaignRepo> choose(
            List<String> patterns, List<CampaignRepo> repos, Function<CampaignRepo, Optional<String>> obstacle)
            throws RunFailure {
        Set<CampaignRepo> chosen = new LinkedHashSet<>();
        for (String pattern : patterns) {
            for (CampaignRepo repo : matching(pattern, repos)) {
                Optional<String> why = obstacle.apply(repo);
                if (why.isEmpty()) {
                    chosen.add(repo);
                } else if (!isGlob(pattern)) {
                    throw new RunFailure(repo.name() + " " + why.get());
                }
            }
        }
        return List.copyOf(chosen);
    }

    static Optional<String> withoutHeldChange(CampaignRepo repo) {
        if (repo.held() == null || repo.hasEndedPullRequest()) {
            return Optional.of(
                    "has no held change. Its state is " + repo.state().lowerCase());
        }
        return Optional.of(describeBusy(repo)).filter(_ -> repo.isBusy());
    }

    static String describeBusy(CampaignRepo repo) {
        if (repo.step() == CampaignRepo.Step.RUNNING) {
            return "has a run in progress. Wait for its end";
        }
        return repo.requested() != null && repo.requested().publishes()
                ? "has been approved, and is waiting for its turn"
                : "has a run that is waiting for its turn";
    }

    /** @param description such as "retrying acme/shop" */
    record Request(String description, Agent agent) {}

    /** Creates the Agents, and warns if the campaign will not start them. */
    final void create(AgentCampaign campaign, List<Request> requests) throws RunFailure {
        Optional<String> user = cluster().userName();
        for (Request request : requests) {
            user.ifPresent(startedBy ->
                    request.agent().getMetadata().getAnnotations().put(Labels.STARTED_BY_ANNOTATION, startedBy));
            create(request);
        }
        if (campaign.getSpec().suspend()) {
            terminal().printWarning("the campaign is suspended, so these Agents wait until it is resumed");
        }
    }

    /** A repository's next Agent has a fixed name, so a conflict means that someone else has just asked for a run there. */
    private void create(Request request) throws RunFailure {
        String agent = request.agent().getMetadata().getName();
        try {
            cluster().runs().create(request.agent());
            terminal().println(request.description() + ": agent/" + agent);
        } catch (KubernetesClientException e) {
            if (e.getCode() != HttpURLConnection.HTTP_CONFLICT) {
                throw e;
            }
            terminal()
                    .printWarning("not " + request.description() + ": the Agent " + agent
                            + " has just been created for that repository");
        }
    }
}
