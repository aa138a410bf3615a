package dev.postern.courier.gate;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.postern.git.Limits;
import dev.postern.git.TreeDiff;
import dev.postern.protocol.SecretFormat;
import dev.postern.protocol.SecretSearch;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.FileMode;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectReader;
import org.eclipse.jgit.revwalk.RevCommit;
import org.eclipse.jgit.revwalk.RevTree;
import org.eclipse.jgit.treewalk.TreeWalk;
import org.eclipse.jgit.treewalk.filter.TreeFilter;

/** Refuses credentials in files, names, commits and the pull request's text, unless the repository held them already. */
final class SecretRules {
    private final SecretSearch everything;
    private final SecretSearch runSecretsOnly;
    private final PathList allowed;
    private int attempts;

    SecretRules(List<SecretFormat> runSecrets, PathList allowed) {
        this.everything = new SecretSearch(
                Stream.concat(runSecrets.stream(), SecretFormat.WELL_KNOWN.stream())
                        .toList(),
                this::countAttempt);
        this.runSecretsOnly = new SecretSearch(runSecrets, this::countAttempt);
        this.allowed = allowed;
    }

    private void countAttempt() {
        try {
            Limits.check(++attempts, Limits.LOOKALIKES, "the number of places that look like a credential");
        } catch (Limits.Exceeded e) {
            throw new UncheckedIOException(e.getMessage(), e);
        }
    }

    /** @param commits the work's, or none to check only the texts */
    void check(ObjectReader reader, Work work, List<Work.Step> commits, Map<String, String> texts)
            throws Violation, IOException {
        attempts = 0;
        Map<SecretSearch.Match, String> findings = find(reader, commits, texts);
        // The files that changed nearly always settle it, which spares a search of the whole repository.
        forgive(findings, reader, work.start().getTree(), work.tip().getTree());
        forgive(findings, reader, work.fork().getTree(), work.tip().getTree());
        forgive(findings, reader, work.start().getTree());
        if (!findings.isEmpty()) {
            Map.Entry<SecretSearch.Match, String> first =
                    findings.entrySet().iterator().next();
            throw new Violation(first.getKey().format().name(), first.getValue());
        }
    }

    boolean findsIn(String text) {
        attempts = 0;
        return !everything.in(text.getBytes(UTF_8)).isEmpty();
    }

    /** Each finding, with the first place that has it. */
    private Map<SecretSearch.Match, String> find(
            ObjectReader reader, List<Work.Step> commits, Map<String, String> texts) throws IOException {
        Map<SecretSearch.Match, String> findings = new LinkedHashMap<>();
        Function<String, Consumer<SecretSearch.Match>> noting = where -> match -> findings.putIfAbsent(match, where);
        Set<List<Object>> searched = new HashSet<>();
        for (Work.Step step : commits) {
            String commit = Violation.name(step.commit());
            Consumer<SecretSearch.Match> inCommit = noting.apply("the message or headers of " + commit);
            byte[] raw = reader.open(step.commit()).getCachedBytes();
            everything.in(raw).forEach(inCommit);
            // A commit can name an encoding in which its bytes look like nothing.
            everything.in(RevCommit.parse(raw).getFullMessage().getBytes(UTF_8)).forEach(inCommit);
            for (TreeDiff.Difference difference : step.differences()) {
                SecretSearch search = allowed.surelyContains(difference.path()) ? runSecretsOnly : everything;
                if (difference.after().mode() != FileMode.TYPE_MISSING) {
                    search.in(difference.path().getBytes(UTF_8)).forEach(noting.apply("a file's name in " + commit));
                }
                if (difference.after().hasContent()
                        && searched.add(List.of(search, difference.after().id()))) {
                    search(
                            search,
                            reader,
                            difference.after().id(),
                            noting.apply(Violation.at(difference.path(), step.commit())));
                }
            }
        }
        new TreeMap<>(texts)
                .forEach((name, text) -> everything.in(text.getBytes(UTF_8)).forEach(noting.apply(name)));
        return findings;
    }

    /** Drops the findings that a tree of the forge's holds, in all its files or in those that differ from a second tree. */
    private void forgive(Map<SecretSearch.Match, String> findings, ObjectReader reader, RevTree... trees)
            throws IOException {
        try (TreeWalk walk = new TreeWalk(reader)) {
            walk.reset(trees);
            walk.setFilter(TreeFilter.ANY_DIFF);
            while (!findings.isEmpty() && walk.next()) {
                int type = walk.getFileMode(0).getObjectType();
                if (type == Constants.OBJ_TREE) {
                    walk.enterSubtree();
                } else if (type == Constants.OBJ_BLOB) {
                    everything.in(walk.getRawPath()).forEach(findings::remove);
                    search(everything, reader, walk.getObjectId(0), findings::remove);
                }
            }
        }
    }

    private static void search(
            SecretSearch search, ObjectReader reader, ObjectId object, Consumer<SecretSearch.Match> found)
            throws IOException {
        try (InputStream in = reader.open(object).openStream()) {
            search.in(in, found);
        }
    }
}
