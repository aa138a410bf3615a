package dev.postern.cli.files;

import dev.postern.common.text.Text;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;

/** Limits the size that a YAML file has once its aliases are expanded. An alias can multiply a value, or even contain itself. */
final class AliasExpansion {
    /** This is higher than the limit for a resource, whose message is more helpful because it names the field. */
    static final int MAX_DEPTH = 200;

    private static final int MAX_NODES = 1_000_000;
    private static final int MAX_CHARS = 4 * ManifestFiles.MAX_FILE_BYTES;

    private int nodes;
    private long chars;

    static final class LimitExceededException extends RuntimeException {
        private final int line;

        private LimitExceededException(Node node, int limit, String unit) {
            super("with its YAML aliases expanded, this file is " + Text.pastLimit(limit, unit));
            line = node.getStartMark().getLine() + 1;
        }

        int line() {
            return line;
        }
    }

    /** Counts the node and its keys, but not its children. */
    void countNode(Node node, int depth) {
        nodes += 1 + (node instanceof MappingNode map ? map.getValue().size() : 0);
        chars += node instanceof ScalarNode scalar ? scalar.getValue().length() : 0;
        if (depth > MAX_DEPTH) {
            throw new LimitExceededException(node, MAX_DEPTH, "levels of nesting");
        }
        if (nodes > MAX_NODES) {
            throw new LimitExceededException(node, MAX_NODES, "keys and values");
        }
        if (chars > MAX_CHARS) {
            throw new LimitExceededException(node, MAX_CHARS, "characters");
        }
    }

    void countTree(Node node, int depth) {
        countNode(node, depth);
        if (node instanceof SequenceNode list) {
            list.getValue().forEach(item -> countTree(item, depth + 1));
        } else if (node instanceof MappingNode map) {
            for (NodeTuple entry : map.getValue()) {
                if (!(entry.getKeyNode() instanceof ScalarNode)) {
                    countTree(entry.getKeyNode(), depth + 1);
                }
                chars += entry.getKeyNode() instanceof ScalarNode key
                        ? key.getValue().length()
                        : 0;
                countTree(entry.getValueNode(), depth + 1);
            }
        }
    }
}
