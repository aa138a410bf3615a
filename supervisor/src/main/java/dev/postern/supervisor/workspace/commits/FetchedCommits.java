package dev.postern.supervisor.workspace.commits;

import static java.util.Objects.requireNonNullElse;

import dev.postern.supervisor.workspace.git.ReflogEntry;
import dev.postern.supervisor.workspace.git.WorkTree;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.eclipse.jgit.lib.Config;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.Repository;

/** Finds the commits that the agent fetched from a server. They are new to the clone, but they are other people's work. */
public final class FetchedCommits {
    /**
     * Matches a fetch in a reflog: the command with its arguments, and what it did to the ref. A merge does not match,
     * since it writes "Fast-forward" with a capital.
     */
    private static final Pattern FETCH =
            Pattern.compile("((?:fetch|pull)\\b.*): (?:storing \\w+|fast-forward|forced-update)");

    /** Matches the address of a local folder, such as a second clone that the agent worked in. */
    private static final Pattern LOCAL_SOURCE = Pattern.compile("[./]|file:");

    private static final Pattern FETCH_HEAD_LINE = Pattern.compile("([0-9a-f]{40})\t.*\\bhttps?://\\S+");

    private FetchedCommits() {}

    public static List<ObjectId> find(WorkTree clone, Repository repository) throws IOException {
        Set<ObjectId> fetched = new LinkedHashSet<>();
        for (ReflogEntry entry : ReflogEntry.readAll(clone.commonFolder().resolve("logs/refs"))) {
            Matcher fetch = FETCH.matcher(entry.action());
            if (fetch.matches() && !isLocal(fetch.group(1), repository.getConfig())) {
                fetched.add(entry.to());
            }
        }
        WorkTree.read(clone.gitFolder().resolve(Constants.FETCH_HEAD))
                .lines()
                .map(FETCH_HEAD_LINE::matcher)
                .filter(Matcher::matches)
                .forEach(line -> fetched.add(ObjectId.fromString(line.group(1))));
        List<ObjectId> present = new ArrayList<>();
        for (ObjectId id : fetched) {
            if (repository.getObjectDatabase().has(id)) {
                present.add(id);
            }
        }
        return present;
    }

    private static boolean isLocal(String command, Config config) {
        List<String> words = List.of(command.split(" ", -1));
        Stream<String> remotes = words.contains("--all") ? config.getSubsections("remote").stream() : words.stream();
        return remotes.map(word -> requireNonNullElse(config.getString("remote", word, "url"), word))
                .anyMatch(source -> LOCAL_SOURCE.matcher(source).lookingAt());
    }
}
