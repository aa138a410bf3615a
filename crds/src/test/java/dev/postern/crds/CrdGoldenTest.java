package dev.postern.crds;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.postern.crds.agent.Agent;
import dev.postern.crds.budget.AgentBudget;
import dev.postern.crds.campaign.AgentCampaign;
import dev.postern.crds.campaign.AgentCampaignSlice;
import dev.postern.crds.definition.AgentDefinition;
import dev.postern.crds.spawner.AgentSpawner;
import dev.postern.crds.station.Station;
import dev.postern.kit.Golden;
import dev.postern.kit.Yaml;
import io.fabric8.crdv2.generator.CRDGenerator;
import io.fabric8.crdv2.generator.CRDPostProcessor;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.apiextensions.v1.CustomResourceColumnDefinition;
import io.fabric8.kubernetes.api.model.apiextensions.v1.CustomResourceDefinition;
import io.fabric8.kubernetes.api.model.apiextensions.v1.JSONSchemaProps;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Generates the CRDs from the classes. It fails when the committed ones are stale, and {@code make golden} rewrites them. */
class CrdGoldenTest {
    private static final List<String> LAST_COLUMNS =
            List.of("Pending", "Running", "Held", "Unchanged", "Failed", "Open", "Merged", "Closed", "Age");

    private static final class Corrections implements CRDPostProcessor {
        @Override
        public HasMetadata process(HasMetadata crd, String crdSpecVersion) {
            var version =
                    ((CustomResourceDefinition) crd).getSpec().getVersions().getFirst();
            // The generator sorts columns by path, which would put Age first.
            version.getAdditionalPrinterColumns()
                    .sort(Comparator.comparing(CustomResourceColumnDefinition::getPriority)
                            .thenComparingInt(column -> LAST_COLUMNS.indexOf(column.getName())));
            JSONSchemaProps spec =
                    version.getSchema().getOpenAPIV3Schema().getProperties().get("spec");
            bound(spec);
            if (crd.getMetadata().getName().equals(HasMetadata.getFullResourceName(Agent.class))) {
                spec.getXKubernetesValidations().addFirst(ImmutabilityRule.of(spec));
            }
            Map<String, JSONSchemaProps> fields =
                    version.getSchema().getOpenAPIV3Schema().getProperties();
            if (crd.getMetadata().getName().equals(HasMetadata.getFullResourceName(AgentCampaignSlice.class))) {
                fields.remove("status");
                version.setSubresources(null);
            } else {
                // Until the operator has looked, kstatus would take an object without status for a healthy one.
                fields.get("status").setDefault(Yaml.parse("observedGeneration: -1"));
            }
            return crd;
        }

        /** One stored number that does not fit its Java field would stop the operator from listing that kind at all. */
        private static void bound(JSONSchemaProps schema) {
            if ("integer".equals(schema.getType()) && schema.getMaximum() == null) {
                schema.setMinimum(requireNonNullElse(schema.getMinimum(), (double) Integer.MIN_VALUE));
                schema.setMaximum((double) Integer.MAX_VALUE);
            }
            schema.getProperties().values().forEach(Corrections::bound);
            if (schema.getItems() != null) {
                bound(schema.getItems().getSchema());
            }
        }
    }

    /** After the CRDs, so that one {@code make golden} does both. */
    @AfterAll
    static void theReferenceIsCurrent() throws IOException {
        List<JsonNode> crds = new ArrayList<>();
        for (String plural :
                List.of("agentdefinitions", "stations", "agents", "agentspawners", "agentcampaigns", "agentbudgets")) {
            crds.add(Yaml.parse(Files.readString(Path.of(plural + ".yaml"))));
        }
        String page = Reference.page(crds);
        assertThat(Golden.expected(Path.of("../docs/reference.md"), page))
                .as("docs/reference.md is stale: run `make golden`")
                .isEqualTo(page);
    }

    @ParameterizedTest
    @ValueSource(
            classes = {
                Agent.class,
                AgentDefinition.class,
                Station.class,
                AgentSpawner.class,
                AgentCampaign.class,
                AgentCampaignSlice.class,
                AgentBudget.class
            })
    void committedCrdsAreCurrent(Class<? extends HasMetadata> kind, @TempDir Path output) throws IOException {
        new CRDGenerator()
                .customResourceClasses(List.of(kind))
                .withPostProcessor(new Corrections())
                .withMinQuotes(true)
                .inOutputDir(output.toFile())
                .generate();
        String generated = Files.readString(output.resolve(HasMetadata.getFullResourceName(kind) + "-v1.yml"))
                .replaceFirst("#.*", "# Generated from the Java classes by `make golden`.");

        for (String folder : List.of(".", "../charts/postern/files")) {
            Path file = Path.of(folder, HasMetadata.getPlural(kind) + ".yaml");
            assertThat(Golden.expected(file, generated))
                    .as("%s is stale: run `make golden`", file)
                    .isEqualTo(generated);
        }
    }
}
