package dev.postern.courier.policy;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.postern.common.secrets.SecretFormat;
import dev.postern.common.secrets.SecretScanner;
import dev.postern.git.CommitDiff;
import dev.postern.git.TreeDiff;
import dev.postern.git.WorkLimits;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.FileMode;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectLoader;
import org.eclipse.jgit.lib.ObjectReader;
import org.eclipse.jgit.revwalk.RevCommit;
import org.eclipse.jgit.revwalk.RevTree;
import org.eclipse.jgit.treewalk.TreeWalk;
import org.eclipse.jgit.treewalk.filter.TreeFilter;
import org.jspecify.annotations.Nullable;

/**
 * Finds credentials in files, file names, commits and the pull request's text, unless the repository already had them.
 */
final class SecretRule {
    private final SecretScanner allFormats;
    private final SecretScanner runSecretsOnly;
    private final SecretScanner redactor;
    private final PathPatternList allowed;

    /** The checkpoints and the delivery see mostly the same files, so each file is scanned only once. */
    private final Map<ScannedFile, List<SecretScanner.Finding>> scannedFiles = new ConcurrentHashMap<>();

    /** The matches that a scan of the whole start commit did not find. */
    private final Set<SecretScanner.Match> notInStart = ConcurrentHashMap.newKeySet();

    private int candidateMatches;

    private record ScannedFile(SecretScanner scanner, ObjectId id) {}

    /**
     * @param commit null for a text
     * @param file null unless the credential is in a file or in its name
     */
    record Finding(
            SecretScanner.Match match,
            String where,
            @Nullable RevCommit commit,
            TreeDiff.@Nullable Difference file,
            boolean inName) {}

    SecretRule(List<SecretFormat> runSecrets, PathPatternList allowed) {
        List<SecretFormat> all = Stream.concat(runSecrets.stream(), SecretFormat.WELL_KNOWN.stream())
                .toList();
        this.allFormats = new SecretScanner(all, this::countCandidateMatch);
        this.runSecretsOnly = new SecretScanner(runSecrets, this::countCandidateMatch);
        this.redactor = new SecretScanner(all);
        this.allowed = allowed;
    }

    private void countCandidateMatch() {
        try {
            WorkLimits.check(
                    ++candidateMatches,
                    WorkLimits.CANDIDATE_MATCHES,
                    "the number of candidate matches for credential patterns");
        } catch (WorkLimits.Exceeded e) {
            throw new UncheckedIOException(e.getMessage(), e);
        }
    }

    /** @param commits the range's commits, or none to check only the texts */
    void check(ObjectReader reader, CommitRange range, List<CommitDiff> commits, Map<String, String> texts)
            throws PolicyViolation, IOException {
        List<Finding> findings = find(reader, range, commits, texts);
        if (!findings.isEmpty()) {
            Finding first = findings.getFirst();
            throw new PolicyViolation(first.match().format().name(), first.where(), remedy(first));
        }
    }

    /** Kept work has redacted commits and a redacted summary, but a redelivery fills the title and the body anew. */
    private static String remedy(Finding finding) {
        return finding.commit() == null
                ? "if the agent wrote it, redeliver the kept work, in which it is redacted; otherwise remove the value from the recipe or the Agent's parameters"
                : "remove the value, or redeliver the kept work, in which it is redacted";
    }

    List<Finding> find(ObjectReader reader, CommitRange range, List<CommitDiff> commits, Map<String, String> texts)
            throws IOException {
        candidateMatches = 0;
        List<Finding> findings = new ArrayList<>();
        for (CommitDiff diff : commits) {
            findings.addAll(inCommit(reader, diff.commit()));
            for (TreeDiff.Difference file : diff.differences()) {
                findings.addAll(inFile(reader, diff.commit(), file));
            }
        }
        new TreeMap<>(texts)
                .forEach((name, text) -> allFormats
                        .matchesIn(text.getBytes(UTF_8))
                        .forEach(match -> findings.add(new Finding(match, name, null, null, false))));

        Set<SecretScanner.Match> matches =
                findings.stream().map(Finding::match).collect(Collectors.toCollection(HashSet::new));
        // The changed files nearly always decide the question, which avoids a scan of the whole repository.
        removePublished(matches, reader, range.start().getTree(), range.tip().getTree());
        removePublished(
                matches, reader, range.forkPoint().getTree(), range.tip().getTree());
        if (!notInStart.containsAll(matches)) {
            removePublished(matches, reader, range.start().getTree());
            notInStart.addAll(matches);
        }
        return findings.stream()
                .filter(finding -> matches.contains(finding.match()))
                .toList();
    }

    String redact(String text) {
        return new String(redactor.redact(text.getBytes(UTF_8)), UTF_8);
    }

    private List<Finding> inCommit(ObjectReader reader, RevCommit commit) throws IOException {
        byte[] raw = reader.open(commit).getCachedBytes();
        // The decoded message is scanned too, because a commit can declare an encoding that hides a match.
        return Stream.of(raw, RevCommit.parse(raw).getFullMessage().getBytes(UTF_8))
                .flatMap(text -> allFormats.matchesIn(text).stream())
                .map(match -> new Finding(
                        match, "the message or headers of " + PolicyViolation.name(commit), commit, null, false))
                .toList();
    }

    private List<Finding> inFile(ObjectReader reader, RevCommit commit, TreeDiff.Difference file) throws IOException {
        SecretScanner scanner = allowed.surelyContains(file.path()) ? runSecretsOnly : allFormats;
        List<Finding> findings = new ArrayList<>();
        if (file.after().mode() != FileMode.TYPE_MISSING) {
            scanner.matchesIn(file.path().getBytes(UTF_8))
                    .forEach(match -> findings.add(new Finding(
                            match, "a file's name in " + PolicyViolation.name(commit), commit, file, true)));
        }
        if (file.after().hasContent()) {
            ScannedFile key = new ScannedFile(scanner, file.after().id());
            List<SecretScanner.Finding> found = scannedFiles.get(key);
            if (found == null) {
                found = scan(scanner, reader, key.id());
                scannedFiles.put(key, found);
            } else {
                found.forEach(_ -> countCandidateMatch());
            }
            found.forEach(finding -> findings.add(new Finding(
                    finding.match(), PolicyViolation.at(finding.line(), file.path(), commit), commit, file, false)));
        }
        return findings;
    }

    /**
     * Removes the matches that a published tree contains. Given a second tree, it scans only the files that differ from
     * it.
     */
    private void removePublished(Set<SecretScanner.Match> matches, ObjectReader reader, RevTree... trees)
            throws IOException {
        try (TreeWalk walk = new TreeWalk(reader)) {
            walk.reset(trees);
            walk.setFilter(TreeFilter.ANY_DIFF);
            while (!matches.isEmpty() && walk.next()) {
                int type = walk.getFileMode(0).getObjectType();
                if (type == Constants.OBJ_TREE) {
                    walk.enterSubtree();
                } else if (type == Constants.OBJ_BLOB) {
                    allFormats.matchesIn(walk.getRawPath()).forEach(matches::remove);
                    scan(allFormats, reader, walk.getObjectId(0)).forEach(finding -> matches.remove(finding.match()));
                }
            }
        }
    }

    /** A UTF-16 file is also scanned as it is, since a shell may have appended plain text to it. */
    private static List<SecretScanner.Finding> scan(SecretScanner scanner, ObjectReader reader, ObjectId object)
            throws IOException {
        List<SecretScanner.Finding> found = new ArrayList<>();
        ObjectLoader file = reader.open(object);
        Optional<Charset> utf16;
        try (PushbackInputStream in = new PushbackInputStream(file.openStream(), Utf16.SNIFF_BYTES)) {
            byte[] start = in.readNBytes(Utf16.SNIFF_BYTES);
            in.unread(start);
            utf16 = Utf16.detect(start);
            scanner.find(in, found::add);
        }
        if (utf16.isPresent()) {
            try (InputStream in = file.openStream()) {
                scanner.find(Utf16.toUtf8(in, utf16.get()), found::add);
            }
        }
        return List.copyOf(found);
    }
}
