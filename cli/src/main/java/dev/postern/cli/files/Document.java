package dev.postern.cli.files;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.postern.common.text.Json;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.constructor.SafeConstructor;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.reader.UnicodeReader;

/** A YAML document that is meant for Postern. Its syntax tree supplies the line numbers for problems. */
record Document(String file, JsonNode value, Node syntax) {
    /** Reads values as kubectl does: a date is a string, and a duplicate key is an error. */
    private static final class ValueReader extends SafeConstructor {
        ValueReader(LoaderOptions options) {
            super(options);
            setAllowDuplicateKeys(false);
            yamlConstructors.put(Tag.TIMESTAMP, new ConstructYamlStr());
        }

        JsonNode read(Node node) {
            return withoutNulls(Json.MAPPER.<JsonNode>valueToTree(constructDocument(node)));
        }
    }

    /** @throws YAMLException if it is not YAML */
    static List<Document> parse(String file, InputStream in) {
        LoaderOptions options = new LoaderOptions();
        options.setMaxAliasesForCollections(1000);
        options.setNestingDepthLimit(AliasExpansion.MAX_DEPTH);
        options.setCodePointLimit(ManifestFiles.MAX_FILE_BYTES);
        List<Document> documents = new ArrayList<>();
        AliasExpansion expansion = new AliasExpansion();
        for (Node node : new Yaml(options).composeAll(new UnicodeReader(in))) {
            collect(file, node, options, expansion, 0, documents);
        }
        return documents;
    }

    /** Only Postern's objects are converted to values, so that custom tags or mistakes in another tool's objects cause no error. */
    private static void collect(
            String file,
            Node node,
            LoaderOptions options,
            AliasExpansion expansion,
            int depth,
            List<Document> documents) {
        expansion.countNode(node, depth);
        String kind = text(node, "kind");
        String version = text(node, "apiVersion");
        if (kind.endsWith("List")
                && entry(node, "items").map(NodeTuple::getValueNode).orElse(node) instanceof SequenceNode items) {
            items.getValue().forEach(item -> collect(file, item, options, expansion, depth + 1, documents));
        } else if (isMeantForPostern(version, kind)) {
            expansion.countTree(node, depth);
            documents.add(new Document(file, new ValueReader(options).read(node), node));
        }
    }

    /** This tolerates a typo in the apiVersion. The kind alone is not enough, because other products have a kind Agent too. */
    private static boolean isMeantForPostern(String apiVersion, String kind) {
        return apiVersion.matches(".*(cinq|postern).*")
                || (ResourceKind.named(kind).isPresent() && !apiVersion.contains("/"));
    }

    private static Optional<NodeTuple> entry(Node node, String name) {
        return node instanceof MappingNode map
                ? map.getValue().stream()
                        .filter(tuple -> tuple.getKeyNode() instanceof ScalarNode key
                                && key.getValue().equals(name))
                        .findAny()
                : Optional.empty();
    }

    private static String text(Node node, String name) {
        return entry(node, name).map(NodeTuple::getValueNode).orElse(node) instanceof ScalarNode value
                ? value.getValue()
                : "";
    }

    /** The API server drops a field that is null. */
    private static JsonNode withoutNulls(JsonNode value) {
        if (value instanceof ObjectNode object) {
            object.removeNulls();
        }
        value.forEach(Document::withoutNulls);
        return value;
    }

    /** Returns the kind, the namespace and the name, or empty if the name is generated. */
    Optional<String> identity() {
        return Optional.ofNullable(value.at("/metadata/name").textValue())
                .map(name -> kind() + " " + value.at("/metadata/namespace").asText() + "/" + name);
    }

    String kind() {
        return value.path("kind").asText();
    }

    LintProblem problem(String field, String cause) {
        JsonNode metadata = value.path("metadata");
        String name = metadata.path("name").asText(metadata.path("generateName").asText());
        return new LintProblem(file, find(field).getStartMark().getLine() + 1, kind() + "/" + name, field, cause);
    }

    /** Finds the node of a path such as {@code spec.repos[0].url}, or else of its nearest parent that exists. */
    private Node find(String field) {
        Node nearest = syntax;
        Node current = syntax;
        for (String step : field.split("[.\\[\\]]+")) {
            if (current instanceof SequenceNode list
                    && step.matches("\\d{1,9}")
                    && Integer.parseInt(step) < list.getValue().size()) {
                current = list.getValue().get(Integer.parseInt(step));
                nearest = current;
                continue;
            }
            Optional<NodeTuple> entry = entry(current, step);
            if (entry.isEmpty()) {
                break;
            }
            nearest = entry.get().getKeyNode();
            current = entry.get().getValueNode();
        }
        return nearest;
    }
}
