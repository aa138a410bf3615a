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

/** An object that is meant for Postern: its value, and its syntax, which knows the lines. */
record Document(String file, JsonNode value, Node syntax) {
    /** As kubectl reads it: a date is text, and a key may stand only once. */
    private static final class Values extends SafeConstructor {
        Values(LoaderOptions options) {
            super(options);
            setAllowDuplicateKeys(false);
            yamlConstructors.put(Tag.TIMESTAMP, new ConstructYamlStr());
        }

        JsonNode of(Node node) {
            return withoutNulls(Json.MAPPER.<JsonNode>valueToTree(constructDocument(node)));
        }
    }

    /** @throws YAMLException if it is not YAML */
    static List<Document> parse(String file, InputStream in) {
        LoaderOptions options = new LoaderOptions();
        options.setMaxAliasesForCollections(1000);
        options.setNestingDepthLimit(AliasExpansion.MAX_DEPTH);
        options.setCodePointLimit(ManifestFiles.MAX_BYTES);
        List<Document> documents = new ArrayList<>();
        AliasExpansion expansion = new AliasExpansion();
        for (Node node : new Yaml(options).composeAll(new UnicodeReader(in))) {
            collect(file, node, options, expansion, 0, documents);
        }
        return documents;
    }

    /** Only ours are read beyond their syntax, so that another tool's tags or slips do no harm. */
    private static void collect(
            String file,
            Node node,
            LoaderOptions options,
            AliasExpansion expansion,
            int depth,
            List<Document> documents) {
        expansion.count(node, depth);
        String kind = text(node, "kind");
        String version = text(node, "apiVersion");
        if (kind.endsWith("List")
                && entry(node, "items").map(NodeTuple::getValueNode).orElse(node) instanceof SequenceNode items) {
            items.getValue().forEach(item -> collect(file, item, options, expansion, depth + 1, documents));
        } else if (version.matches(".*(cinq|postern).*") || (Schemas.KINDS.contains(kind) && !version.contains("/"))) {
            // Also with a slip in its apiVersion, but other products have kinds named Agent too.
            expansion.countWhole(node, depth);
            documents.add(new Document(file, new Values(options).of(node), node));
        }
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

    /** Empty for one whose name is generated. */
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

    /** Where a path such as {@code spec.repos[0].url} is written, or the most of it that is. */
    private Node find(String field) {
        Node place = syntax;
        Node inside = syntax;
        for (String step : field.split("[.\\[\\]]+")) {
            if (inside instanceof SequenceNode list
                    && step.matches("\\d{1,9}")
                    && Integer.parseInt(step) < list.getValue().size()) {
                inside = list.getValue().get(Integer.parseInt(step));
                place = inside;
                continue;
            }
            Optional<NodeTuple> entry = entry(inside, step);
            if (entry.isEmpty()) {
                break;
            }
            place = entry.get().getKeyNode();
            inside = entry.get().getValueNode();
        }
        return place;
    }
}
