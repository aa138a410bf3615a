package dev.postern.courier.policy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;

import dev.postern.common.secrets.SecretFormat;
import dev.postern.common.secrets.SecretScanner;
import dev.postern.common.text.Text;
import dev.postern.git.CommitRewriter;
import dev.postern.git.NewCommits;
import dev.postern.git.TreeDiff;
import dev.postern.git.WorkLimits;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectInserter;
import org.eclipse.jgit.lib.ObjectLoader;
import org.eclipse.jgit.lib.Repository;

/** Redacts the credentials that were found in some commits, so that the rest of the work can be kept. */
public final class SecretRedaction {
    private final Repository repository;
    private final List<SecretRule.Finding> findings;

    /** Matches only the values that were found, so that a test key which the same file always had stays. */
    private final SecretScanner scanner;

    private final Set<String> leftOut = new TreeSet<>();

    private record FileVersion(String path, TreeDiff.Entry entry) {}

    SecretRedaction(Repository repository, List<SecretRule.Finding> findings) {
        this.repository = repository;
        this.findings = findings;
        Set<SecretScanner.Match> matches =
                findings.stream().map(SecretRule.Finding::match).collect(toSet());
        this.scanner = new SecretScanner(matches.stream()
                .map(SecretScanner.Match::format)
                .distinct()
                .map(format -> new SecretFormat(
                        format.name(),
                        format.prefixes(),
                        format.pattern(),
                        (_, match) -> matches.contains(new SecretScanner.Match(format, match.group())),
                        format.extent()))
                .toList());
    }

    public boolean isEmpty() {
        return findings.isEmpty();
    }

    /** Returns a function that maps a commit to its redacted copy, or to itself if it needs none. */
    public UnaryOperator<ObjectId> apply(CommitRewriter rewriter, NewCommits commits) throws IOException {
        if (!findings.isEmpty()) {
            Map<FileVersion, Optional<TreeDiff.Entry>> files = redactFiles();
            rewriter.changingFiles((path, file) -> files.getOrDefault(new FileVersion(path, file), Optional.of(file)))
                    .changingMessages(this::redact)
                    .changingIdentities(this::redact);
        }
        return rewriter.rewrite(
                commits.commits(),
                findings.stream().map(SecretRule.Finding::commit).collect(toSet()));
    }

    /** Says what was redacted. Call it after {@link #apply}. */
    public Optional<String> describe() {
        List<String> places =
                findings.stream().map(SecretRule.Finding::where).distinct().toList();
        return places.isEmpty()
                ? Optional.empty()
                : Optional.of(
                        "each credential was replaced with " + SecretScanner.REDACTED + ": " + Text.shortList(places)
                                + (leftOut.isEmpty()
                                        ? ""
                                        : "; these files could not be redacted and were left out: "
                                                + Text.shortList(List.copyOf(leftOut))));
    }

    /** Maps each affected file version to its redacted version, or to empty if the file is left out. */
    private Map<FileVersion, Optional<TreeDiff.Entry>> redactFiles() throws IOException {
        Map<FileVersion, Optional<TreeDiff.Entry>> files = new HashMap<>();
        try (ObjectInserter inserter = repository.newObjectInserter()) {
            // A file's name comes before its content among the findings.
            for (SecretRule.Finding finding : findings) {
                TreeDiff.Difference file = finding.file();
                if (file == null || files.containsKey(new FileVersion(file.path(), file.after()))) {
                    continue;
                }
                Optional<TreeDiff.Entry> redacted =
                        finding.inName() ? Optional.empty() : redactFile(file.after(), inserter);
                if (redacted.isEmpty()) {
                    leftOut.add(redact(file.path()));
                }
                files.put(new FileVersion(file.path(), file.after()), redacted);
            }
            inserter.flush();
        }
        return files;
    }

    private Optional<TreeDiff.Entry> redactFile(TreeDiff.Entry file, ObjectInserter inserter) throws IOException {
        ObjectLoader loader = repository.open(file.id());
        Optional<byte[]> content = loader.getSize() > WorkLimits.IN_MEMORY_BYTES
                ? Optional.empty()
                : redactContent(loader.getCachedBytes(WorkLimits.IN_MEMORY_BYTES));
        return content.isEmpty()
                ? Optional.empty()
                : Optional.of(new TreeDiff.Entry(file.mode(), inserter.insert(Constants.OBJ_BLOB, content.get())));
    }

    /** Returns empty for a file with credentials in two encodings, since redacting one could garble and so hide the other. */
    private Optional<byte[]> redactContent(byte[] content) {
        Optional<Charset> utf16 = Utf16.detect(content);
        if (utf16.isPresent()) {
            byte[] utf8 = new String(content, utf16.get()).getBytes(UTF_8);
            if (!scanner.find(utf8).isEmpty()) {
                return scanner.find(content).isEmpty()
                        ? Optional.of(new String(scanner.redact(utf8), UTF_8).getBytes(utf16.get()))
                        : Optional.empty();
            }
        }
        return Optional.of(scanner.redact(content));
    }

    private String redact(String text) {
        return new String(scanner.redact(text.getBytes(UTF_8)), UTF_8);
    }
}
