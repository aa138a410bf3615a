package dev.postern.courier.gate;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.postern.git.TreeDiff;
import dev.postern.protocol.SecretFormat;
import dev.postern.protocol.SecretSearch;
import java.io.IOException;
import java.io.InputStream;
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
import org.eclipse.jgit.treewalk.TreeWalk;
import org.eclipse.jgit.treewalk.filter.TreeFilter;
import org.jspecify.annotations.Nullable;

/** Refuses credentials in files, names, commits and the pull request's text, unless the repository held them already. */
final class SecretRules {
    /** Past this many, no more are remembered: the work is refused without asking which of them are old. */
    private static final int MAX_FINDINGS = 10_000;

    private final SecretSearch everything;
    private final SecretSearch runSecretsOnly;
    private final PathList allowed;

    SecretRules(List<SecretFormat> runSecrets, PathList allowed) {
        this.everything = new SecretSearch(Stream.concat(runSecrets.stream(), SecretFormat.WELL_KNOWN.stream())
                .toList());
        this.runSecretsOnly = new SecretSearch(runSecrets);
        this.allowed = allowed;
    }

    void check(ObjectReader reader, Work work, Map<String, String> texts) throws Violation, IOException {
        Map<SecretSearch.Match, String> findings = find(reader, work, texts);
        if (findings.size() < MAX_FINDINGS) {
            // The files that changed nearly always settle it, which spares a search of the whole repository.
            forgive(findings, reader, work.start(), work.tip());
            forgive(findings, reader, work.fork(), work.tip());
            forgive(findings, reader, work.start(), null);
        }
        if (!findings.isEmpty()) {
            Map.Entry<SecretSearch.Match, String> first =
                    findings.entrySet().iterator().next();
            throw new Violation(first.getKey().format().name(), first.getValue());
        }
    }

    boolean findsIn(String text) {
        return !everything.in(text.getBytes(UTF_8)).isEmpty();
    }

    /** Each finding, with the first place that has it. */
    private Map<SecretSearch.Match, String> find(ObjectReader reader, Work work, Map<String, String> texts)
            throws IOException {
        Map<SecretSearch.Match, String> findings = new LinkedHashMap<>();
        Function<String, Consumer<SecretSearch.Match>> noting = where -> match -> {
            if (findings.size() < MAX_FINDINGS) {
                findings.putIfAbsent(match, where);
            }
        };
        Set<List<Object>> searched = new HashSet<>();
        for (Work.Step step : work.commits()) {
            String commit = Violation.name(step.commit());
            search(everything, reader, step.commit(), noting.apply("the message or headers of " + commit));
            for (TreeDiff.Difference difference : step.differences()) {
                SecretSearch search = allowed.contains(difference.path()) ? runSecretsOnly : everything;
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

    /** Drops the findings that a commit of the forge's holds: in the files that differ from {@code changed}, or in all. */
    private void forgive(
            Map<SecretSearch.Match, String> findings,
            ObjectReader reader,
            RevCommit published,
            @Nullable RevCommit changed)
            throws IOException {
        try (TreeWalk walk = new TreeWalk(reader)) {
            walk.addTree(published.getTree());
            if (changed != null) {
                walk.addTree(changed.getTree());
                walk.setFilter(TreeFilter.ANY_DIFF);
            }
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
