package dev.postern.cli.commands;

import dev.postern.cli.chart.Chart;
import dev.postern.cli.doctor.CheckResults;
import dev.postern.cli.doctor.RecipeChecks;
import dev.postern.cli.files.Schemas;
import dev.postern.cli.output.Terminal;
import dev.postern.client.OperatorConfig;
import dev.postern.common.RunFailure;
import dev.postern.crds.AgentDefinition;
import dev.postern.crds.Api;
import io.fabric8.kubernetes.api.model.APIResource;
import io.fabric8.kubernetes.api.model.APIResourceList;
import io.fabric8.kubernetes.api.model.ListOptionsBuilder;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

@CommandLine.Command(
        name = "doctor",
        description =
                "Checks the install and the recipes, their keys, and from this machine whether their credentials can clone and push.")
final class DoctorCommand extends Subcommand {
    /** Twice the lease, for this machine's clock. */
    private static final Duration STALE = Duration.ofSeconds(30);

    @CommandLine.Parameters(
            paramLabel = "RECIPE",
            arity = "0..1",
            description = "The default is every recipe of the namespace.")
    private @Nullable String recipe;

    @CommandLine.Mixin
    private final AgentOptions options = new AgentOptions();

    @CommandLine.Mixin
    private final OutputFormat format = new OutputFormat();

    @Override
    public Integer call() throws RunFailure, IOException {
        CheckResults checks = new CheckResults(format.isSet() ? _ -> {} : this::print);
        RecipeChecks recipes = new RecipeChecks(cluster(), options, checks);
        String namespace = cluster().namespace();
        if (checks.check("the cluster has Postern's kinds", this::kinds)) {
            checks.check("an operator serves the namespace " + namespace, this::operator);
            List<String> names = recipe != null
                    ? List.of(recipe)
                    : cluster().client().resources(AgentDefinition.class).list().getItems().stream()
                            .map(it -> it.getMetadata().getName())
                            .toList();
            if (names.isEmpty()) {
                checks.check("the Secret " + Api.SECRET + " exists", recipes::secret);
            }
            for (String name : names) {
                recipes.examine(name);
            }
        }
        if (format.isSet()) {
            format.print(terminal(), checks.results());
        }
        return checks.results().stream().anyMatch(result -> result.status() == CheckResults.Status.FAILED) ? 1 : 0;
    }

    private void kinds() throws RunFailure {
        APIResourceList served = cluster().client().getApiResources(Api.GROUP + "/" + Api.VERSION);
        if (served == null
                || !served.getResources().stream()
                        .map(APIResource::getKind)
                        .toList()
                        .containsAll(Schemas.KINDS)) {
            throw new RunFailure("install the chart, or apply the CRDs");
        }
    }

    private void operator() throws RunFailure {
        Optional<OperatorConfig> install = cluster().install();
        if (install.isEmpty()) {
            // Throws for a user who could not have found it.
            cluster()
                    .client()
                    .configMaps()
                    .inAnyNamespace()
                    .list(new ListOptionsBuilder().withLimit(1L).build());
            throw new RunFailure(
                    "no release of version " + Chart.version()
                            + " does: pass the right -n, add it to the chart's watchNamespaces, or use the plugin of the release's version");
        }
        OperatorConfig config = install.get();
        boolean alive = Optional.ofNullable(cluster()
                        .client()
                        .leases()
                        .inNamespace(config.namespace())
                        .withName(config.release())
                        .get())
                .map(lease -> lease.getSpec().getRenewTime())
                .filter(renewed -> renewed.toInstant().isAfter(Instant.now().minus(STALE)))
                .isPresent();
        if (!alive) {
            throw new RunFailure("no replica is at work: kubectl -n " + config.namespace() + " describe deployment "
                    + config.release());
        }
    }

    private void print(CheckResults.Result result) {
        switch (result.status()) {
            case OK -> terminal().line(Terminal.Colour.GREEN, "✓ " + result.check());
            case FAILED -> terminal().line(Terminal.Colour.RED, "✗ " + result.check() + ": " + result.detail());
            case UNKNOWN -> terminal().line(Terminal.Colour.YELLOW, "? " + result.check() + ": " + result.detail());
        }
    }
}
