package dev.postern.e2e;

import java.util.Map;
import java.util.TreeMap;

/** Shell scripts that act as the agent in both a test and a benchmark. */
final class AgentScripts {
    /** Commits a few small tree objects that expand to 10^12 files. */
    static final String TREE_BOMB = """
            entry="100644 blob $(git rev-parse HEAD:README.md)"
            for level in $(seq 12); do entry="040000 tree $(for i in $(seq 10); do printf '%s\\t%s\\n' "$entry" $i; done | git mktree)"; done
            git update-ref HEAD $(git commit-tree -p HEAD -m Bomb ${entry##* })
            """;

    /** Commits one file of 50 MiB and 5,000 small files. */
    static final String LARGE_WORK =
            "head -c 50M /dev/urandom > large.bin; mkdir many; for i in $(seq 5000); do echo $i > many/$i; done; git add -A; git commit -qm Large\n";

    /** Scripts that print very large output, by their descriptions. */
    static final Map<String, String> FLOODS = new TreeMap<>(Map.of(
            "1 GB in lines of 100 bytes", "yes " + "x".repeat(99) + " | head -c 1000000000",
            "one line of 50 MB", "head -c 50000000 /dev/zero | tr '\\0' x",
            "100 MB of random bytes", "head -c 100000000 /dev/urandom"));

    private AgentScripts() {}
}
