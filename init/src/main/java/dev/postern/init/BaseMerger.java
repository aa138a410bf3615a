package dev.postern.init;

import static java.util.stream.Collectors.joining;

import dev.postern.common.RunFailure;
import dev.postern.common.text.Json;
import dev.postern.common.text.Text;
import dev.postern.protocol.message.Checkout;
import dev.postern.protocol.message.InitResult;
import dev.postern.protocol.plan.InitPlan;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Starts a merge of the base into the run's branch, so that an agent without a shell can resolve its conflicts by editing files. */
record BaseMerger(NativeGit git, InitPlan.Delivery delivery, Checkout checkout) {
    private static final int MAX_LISTED = 50;

    record Started(InitResult.BaseMerge merge, String promptNotes) {}

    Started start() throws RunFailure {
        // Git fails for a conflict too, so only the state that it leaves tells the two apart.
        String output = git.outputOf(
                "merge",
                "--no-ff",
                "--no-commit",
                "--no-verify",
                "-m",
                "Merge " + delivery.branches().base() + " into " + checkout.branch(),
                checkout.baseTip());
        boolean started = git.resolveCommit("MERGE_HEAD").isPresent();
        if (!started
                && git.lastLineOf("merge-base", "HEAD", checkout.baseTip())
                        .filter(checkout.baseTip()::equals)
                        .isEmpty()) {
            throw new RunFailure(
                    "could not merge " + delivery.branches().base() + " into " + checkout.branch() + ": " + output);
        }
        Map<String, Set<String>> stagesByPath = unmerged();
        List<String> oneSided = stagesByPath.entrySet().stream()
                .filter(file -> !file.getValue().containsAll(Set.of("2", "3")))
                .map(Map.Entry::getKey)
                .toList();
        // Such a file has no markers, so an agent that can only edit would have no way to say that it stays.
        for (String path : oneSided) {
            git.run("update-index", "--add", "--remove", "--", path);
        }
        List<String> conflicts = List.copyOf(stagesByPath.keySet());
        return new Started(
                new InitResult.BaseMerge(conflicts, conflicts.isEmpty() && delivery.merge() == InitPlan.Merge.ONLY),
                started
                        ? describe(
                                conflicts.stream()
                                        .filter(path -> !oneSided.contains(path))
                                        .toList(),
                                oneSided)
                        : "");
    }

    /** Git prints the mode, the id, the stage, a tab and the path. Stage 2 is the branch's version, and 3 is the base's. */
    private Map<String, Set<String>> unmerged() throws RunFailure {
        Map<String, Set<String>> stages = new TreeMap<>();
        for (String entry : git.run(List.of("ls-files", "-z", "--unmerged")).split("\0", -1)) {
            int tab = entry.indexOf('\t');
            if (tab > 0) {
                stages.computeIfAbsent(entry.substring(tab + 1), _ -> new HashSet<>())
                        .add(entry.substring(tab - 1, tab));
            }
        }
        return stages;
    }

    private String describe(List<String> withMarkers, List<String> oneSided) {
        return "\n\n# The merge\n\nA merge of " + delivery.branches().base()
                + " into the current branch has been started for you. Your work concludes it, so do not abort it, and do not rebase."
                + list(
                        "Resolve the conflicts in these files. Keep what both sides meant, and remove the markers:",
                        withMarkers)
                + list(
                        "One side changed these files, and the other deleted or moved them. They stay unless you delete or empty them:",
                        oneSided);
    }

    private static String list(String introduction, List<String> paths) {
        return paths.isEmpty()
                ? ""
                : "\n\n" + introduction + "\n"
                        + paths.stream()
                                .limit(MAX_LISTED)
                                .map(path -> "\n- " + Json.write(Text.singleLine(path)))
                                .collect(joining())
                        + (paths.size() > MAX_LISTED ? "\n- and " + (paths.size() - MAX_LISTED) + " more" : "");
    }
}
