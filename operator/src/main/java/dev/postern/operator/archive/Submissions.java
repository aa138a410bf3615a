package dev.postern.operator.archive;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.postern.common.secrets.SecretMasker;
import dev.postern.common.text.Json;
import dev.postern.common.text.Text;
import dev.postern.crds.Api;
import dev.postern.crds.Labels;
import dev.postern.crds.Reason;
import dev.postern.crds.agent.Agent;
import dev.postern.crds.agent.AgentSource;
import dev.postern.crds.agent.AgentSpec;
import dev.postern.crds.agent.AgentStatus;
import dev.postern.crds.agent.DeliveryStatus;
import dev.postern.operator.cache.CachedFields;
import dev.postern.planner.field.BrokerParameters;
import dev.postern.planner.field.OptionalText;
import dev.postern.planner.metadata.Timestamps;
import dev.postern.planner.request.Catalog;
import dev.postern.planner.request.RunRequest;
import dev.postern.planner.run.ResolvedRecipe;
import dev.postern.planner.run.ResolvedRun;
import dev.postern.protocol.archive.RunLaunch;
import dev.postern.protocol.archive.RunSubmission;
import dev.postern.protocol.archive.RunSummary;
import dev.postern.protocol.archive.RunSummaryBuilder;
import dev.postern.protocol.archive.RunTicket;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes the reports of one namespace, without any credential. */
final class Submissions {
    /** Any of these values may be a credential that has no known format. */
    private static final Map<String, List<String>> WITHHELD = Map.of(
            "/resources/env",
            List.of("value"),
            "/resources/mcp_servers",
            List.of("url", "args", "headers"),
            "/output/sinks",
            List.of("url"));

    private static final int MAX_TASK_CHARS = 200;

    private final KubernetesSerialization json;
    private final Catalog catalog;
    private final DeliveryTargets targets;
    private final SecretMasker masker = new SecretMasker();

    /** It reads the namespace's {@code agent-secrets}, because someone may have pasted one of them into a prompt. */
    Submissions(KubernetesClient client, String namespace, Catalog catalog, DeliveryTargets targets) {
        this.catalog = catalog;
        this.targets = targets;
        this.json = client.getKubernetesSerialization();
        Optional.ofNullable(client.secrets()
                        .inNamespace(namespace)
                        .withName(Api.SECRET)
                        .get())
                .ifPresent(secret -> secret.getData()
                        .values()
                        .forEach(value ->
                                masker.add(new String(Base64.getDecoder().decode(value), UTF_8))));
    }

    static RunLaunch launchOf(RunRequest request, ResolvedRun run) {
        JsonNode recipe = Json.MAPPER.valueToTree(request.recipe());
        WITHHELD.forEach((list, fields) -> recipe.at(list)
                .forEach(item -> fields.stream()
                        .filter(item::has)
                        .forEach(field -> ((ObjectNode) item).put(field, "(not recorded)"))));
        ResolvedRecipe resolved = run.recipe();
        return new RunLaunch(
                recipe,
                run.identity().station(),
                OptionalText.of(resolved.station().agent().getImage())
                        .orElse(resolved.settings().image()),
                resolved.station().deadline().toMinutes(),
                resolved.network().unrestricted() ? null : resolved.network().entries(),
                resolved.gatewayModel() == null
                        ? null
                        : resolved.gatewayModel().plan().limits().maxCostUsd(),
                run.keptWork() == null ? run.prompt() : "");
    }

    RunSubmission of(RunSnapshot run, Instant now) {
        Agent agent = run.agent();
        Optional.ofNullable(agent.getSpec().parameters().get(BrokerParameters.CREDENTIAL))
                .ifPresent(masker::add);
        RunTicket ticket = annotationOfJob(run, Labels.ARCHIVE_ANNOTATION)
                .flatMap(text -> Json.parse(text, RunTicket.class))
                .or(() -> ticketWithoutJob(run))
                .orElse(RunTicket.NONE);
        return new RunSubmission(
                summary(run, ticket, now),
                masked(document(agent)),
                run.launch() == null
                        ? null
                        : Json.MAPPER.convertValue(masked(Json.MAPPER.valueToTree(run.launch())), RunLaunch.class),
                ticket.tokens(),
                ticket.repos(),
                allWorkDelivered(run.status().delivery()));
    }

    private static Optional<String> annotationOfJob(RunSnapshot run, String key) {
        return Optional.ofNullable(run.job())
                .map(job -> job.getMetadata().getAnnotations().get(key));
    }

    /**
     * Names the repository of a run that is over and never started. A run that is still waiting gets none, because its recipe may
     * yet change, and the archive keeps the first repository that it is told. The list of all repositories stays empty, since that
     * decides who may read the record.
     */
    private Optional<RunTicket> ticketWithoutJob(RunSnapshot run) {
        if (run.hasHadJob()
                || !run.stage().isFinishedAndWhole()
                || run.agent().specFault().isPresent()) {
            return Optional.empty();
        }
        return targets.of(run.namespace(), run.agent().getSpec())
                .map(target -> new RunTicket(
                        "",
                        target.forge().apiUrl().toString(),
                        target.repo().toString().toLowerCase(Locale.ROOT),
                        "",
                        List.of(),
                        List.of()));
    }

    private RunSummary summary(RunSnapshot run, RunTicket ticket, Instant now) {
        Agent agent = run.agent();
        AgentStatus status = run.status();
        RunSummary.Outcome outcome = switch (run.stage()) {
            case WAITING -> RunSummary.Outcome.WAITING;
            case RUNNING -> RunSummary.Outcome.RUNNING;
            case DELETED, DELETED_OUTLINE -> RunSummary.Outcome.DELETED;
            case ENDED, ENDED_OUTLINE ->
                status.phase() == AgentStatus.Phase.SUCCEEDED
                        ? RunSummary.Outcome.SUCCEEDED
                        : RunSummary.Outcome.FAILED;
        };
        return RunSummaryBuilder.builder()
                .uid(run.uid())
                .namespace(run.namespace())
                .name(agent.getMetadata().getName())
                .task(Text.truncate(Text.singleLine(masker.apply(taskOf(agent, ticket))), MAX_TASK_CHARS))
                .startedBy(masker.apply(startedBy(agent)))
                .recipe(annotationOfJob(run, Labels.RECIPE)
                        .orElseGet(() -> catalog.recipeNameFor(agent.getSpec().stationRef())))
                .campaign(agent.getMetadata().getLabels().getOrDefault(Labels.CAMPAIGN, ""))
                .model(masker.apply(ticket.model()))
                .forge(ticket.forge())
                .repo(ticket.repo())
                .repoId(requireNonNullElse(status.repositoryId(), ""))
                .branch(requireNonNullElse(status.branch(), ""))
                .checks(status.checks().size())
                .failedChecks((int) status.checks().stream()
                        .filter(check -> !check.passed())
                        .count())
                .outcome(outcome)
                .reason(agent.reason()
                        .filter(_ -> outcome != RunSummary.Outcome.DELETED)
                        .map(Reason::value)
                        .orElse(""))
                .createdAt(agent.getMetadata().getCreationTimestamp())
                .endedAt(outcome.hasEnded() ? requireNonNullElse(status.completedAt(), Timestamps.format(now)) : null)
                .costUsd(status.costUsd())
                .held(agent.awaitsApproval())
                .prUrl(status.prUrl())
                .build();
    }

    /** Only a courier's own report names a commit. Without that report, the archive may have the only copy of some work. */
    private static boolean allWorkDelivered(@Nullable DeliveryStatus delivery) {
        return delivery != null && delivery.commit() != null && delivery.undelivered() == null;
    }

    private static String taskOf(Agent agent, RunTicket ticket) {
        AgentSpec spec = agent.getSpec();
        return OptionalText.of(spec.message())
                .or(() -> AgentSource.of(agent) instanceof AgentSource.Issue issue
                        ? Optional.of("#" + issue.number() + " " + issue.title())
                        : Optional.empty())
                .or(() -> OptionalText.of(ticket.title()))
                .or(() -> OptionalText.of(spec.taskId()))
                .orElseGet(() -> new TreeMap<>(spec.parameters())
                        .entrySet().stream()
                                .filter(parameter -> !BrokerParameters.includes(parameter.getKey()))
                                .map(parameter -> parameter.getKey() + ": " + parameter.getValue())
                                .collect(joining(", ")));
    }

    private static String startedBy(Agent agent) {
        ObjectMeta metadata = agent.getMetadata();
        String source = Optional.ofNullable(metadata.getLabels().get(Labels.SPAWNER))
                .map(spawner -> "the AgentSpawner " + spawner
                        + (AgentSource.of(agent) instanceof AgentSource.Issue issue
                                ? ", for #" + issue.number()
                                : ", on its schedule"))
                .or(() -> AgentSource.Campaign.read(agent).map(campaign -> "the AgentCampaign " + campaign.name()))
                .or(() -> CachedFields.creator(metadata))
                .orElse("");
        return Stream.concat(
                        Stream.ofNullable(metadata.getAnnotations().get(Labels.STARTED_BY_ANNOTATION)),
                        Stream.of(source))
                .filter(text -> !text.isBlank())
                .collect(joining(" through "));
    }

    /** The output is left out, since the archive stores the log separately. So are other tools' annotations, which can repeat a broker's credential. */
    private JsonNode document(Agent agent) {
        ObjectNode document = (ObjectNode) Json.parseTree(json.asJson(agent));
        document.withObject("/metadata")
                .retain("name", "namespace", "uid", "creationTimestamp", "labels", "annotations");
        document.withObject("/metadata/annotations")
                .retain(agent.getMetadata().getAnnotations().keySet().stream()
                        .filter(name -> name.startsWith(Api.GROUP + "/"))
                        .toList());
        document.withObject("/spec/parameters").remove(List.of(BrokerParameters.CREDENTIAL, BrokerParameters.URL));
        document.at("/spec/files").forEach(file -> ((ObjectNode) file).remove("content"));
        document.withObject("/status").remove("output");
        return document;
    }

    private JsonNode masked(JsonNode value) {
        if (value instanceof ObjectNode object) {
            object.properties().forEach(field -> field.setValue(masked(field.getValue())));
        } else if (value instanceof ArrayNode array) {
            IntStream.range(0, array.size()).forEach(index -> array.set(index, masked(array.get(index))));
        }
        return value.isTextual() ? TextNode.valueOf(masker.applyToWholeText(value.asText())) : value;
    }
}
