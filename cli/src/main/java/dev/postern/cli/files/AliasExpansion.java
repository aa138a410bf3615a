package dev.postern.cli.files;

import dev.postern.common.text.Text;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;

/** Measures one file as it would be with each alias written out, and stops at a limit. An alias may even contain itself. */
final class AliasExpansion {
    /** Above the limit of a resource, whose message is the better one. */
    static final int MAX_DEPTH = 200;

    private static final int MAX_NODES = 1_000_000;
    private static final int MAX_CHARS = 4 * ManifestFiles.MAX_BYTES;

    private int nodes;
    private long chars;

    static final class Exceeded extends RuntimeException {
        private final int line;

        private Exceeded(Node node, int limit, String unit) {
            super("with its aliases written out, this file is " + Text.pastLimit(limit, unit));
            line = node.getStartMark().getLine() + 1;
        }

        int line() {
            return line;
        }
    }

    /** The node and its own entries, without what is inside those. */
    void count(Node node, int depth) {
        nodes += 1 + (node instanceof MappingNode map ? map.getValue().size() : 0);
        chars += node instanceof ScalarNode scalar ? scalar.getValue().length() : 0;
        if (depth > MAX_DEPTH) {
            throw new Exceeded(node, MAX_DEPTH, "levels of nesting");
        }
        if (nodes > MAX_NODES) {
            throw new Exceeded(node, MAX_NODES, "keys and values");
        }
        if (chars > MAX_CHARS) {
            throw new Exceeded(node, MAX_CHARS, "characters");
        }
    }

    void countWhole(Node node, int depth) {
        count(node, depth);
        if (node instanceof SequenceNode list) {
            list.getValue().forEach(item -> countWhole(item, depth + 1));
        } else if (node instanceof MappingNode map) {
            for (NodeTuple entry : map.getValue()) {
                if (!(entry.getKeyNode() instanceof ScalarNode)) {
                    countWhole(entry.getKeyNode(), depth + 1);
                }
                chars += entry.getKeyNode() instanceof ScalarNode key
                        ? key.getValue().length()
                        : 0;
                countWhole(entry.getValueNode(), depth + 1);
            }
        }
    }
}
