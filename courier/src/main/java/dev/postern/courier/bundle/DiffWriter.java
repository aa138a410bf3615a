package dev.postern.courier.bundle;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.postern.common.text.Json;
import dev.postern.common.text.Text;
import dev.postern.git.TreeDiff;
import dev.postern.protocol.archive.DiffItem;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.Writer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import org.eclipse.jgit.diff.DiffFormatter;
import org.eclipse.jgit.diff.Edit;
import org.eclipse.jgit.diff.EditList;
import org.eclipse.jgit.diff.HistogramDiff;
import org.eclipse.jgit.diff.RawText;
import org.eclipse.jgit.diff.RawTextComparator;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.FileMode;
import org.eclipse.jgit.lib.ObjectReader;
import org.eclipse.jgit.revwalk.RevCommit;

/** Writes what a range of commits changes, as the lines of a run's diff. It lists every file, but leaves out the content of those that nobody could read. */
final class DiffWriter {
    private static final int MAX_FILE_BYTES = 1 << 20;
    private static final int MAX_PATCH_BYTES = 200 << 10;
    private static final int MAX_PATCH_LINES = 3000;
    private static final int MAX_PATCHES_CHARS = 12 << 20;
    private static final int MAX_SUBJECTS = 50;

    private final ObjectReader reader;
    private final UnaryOperator<String> redact;
    private final Instant deadline;
    private final Writer out;
    private long patchChars;

    /** @param deadline after this, files are listed without their content */
    DiffWriter(ObjectReader reader, UnaryOperator<String> redact, Instant deadline, Writer out) {
        this.reader = reader;
        this.redact = redact;
        this.deadline = deadline;
        this.out = out;
    }

    void write(boolean kept, String tip, List<RevCommit> commits, List<TreeDiff.Difference> differences)
            throws IOException {
        List<String> subjects = new ArrayList<>();
        for (RevCommit commit : commits.stream().limit(MAX_SUBJECTS).toList()) {
            // These commits were read without their messages, to save memory.
            subjects.add(Text.truncate(
                    redact.apply(RevCommit.parse(reader.open(commit).getCachedBytes())
                            .getShortMessage()),
                    200));
        }
        List<DiffItem.File> files = new ArrayList<>();
        for (TreeDiff.Difference file : differences) {
            files.add(describe(redact.apply(file.path()), file.before().getLast(), file.after()));
        }
        write(new DiffItem.Change(
                kept,
                tip,
                files.size(),
                (int) files.stream().filter(file -> file.omission() != null).count(),
                commits.size(),
                subjects));
        for (DiffItem.File file : files) {
            write(file);
        }
    }

    private void write(DiffItem entry) throws IOException {
        out.write(Json.write(entry) + "\n");
    }

    private DiffItem.File describe(String path, TreeDiff.Entry before, TreeDiff.Entry after) throws IOException {
        String note = noteOn(before, after);
        if (patchChars > MAX_PATCHES_CHARS || Instant.now().isAfter(deadline)) {
            return new DiffItem.File(path, note, 0, 0, "", "the whole change is too large to compare");
        }
        if (Math.max(sizeOf(before), sizeOf(after)) > MAX_FILE_BYTES) {
            return new DiffItem.File(path, note, 0, 0, "", "it is larger than 1 MiB");
        }
        byte[] old = contentOf(before);
        byte[] now = contentOf(after);
        if (RawText.isBinary(old) || RawText.isBinary(now)) {
            return new DiffItem.File(path, note, 0, 0, "", "it is binary");
        }
        return compare(path, note, old, now);
    }

    /** A patch also shows old lines, which no policy has checked. Its markers would hide a credential of several lines, so the files are redacted first. */
    private DiffItem.File compare(String path, String note, byte[] before, byte[] after) throws IOException {
        String text = new String(after, UTF_8);
        String redacted = redact.apply(text);
        RawText old = new RawText(redact.apply(new String(before, UTF_8)).getBytes(UTF_8));
        RawText now = new RawText(redacted.getBytes(UTF_8));
        EditList edits = new HistogramDiff().diff(RawTextComparator.DEFAULT, old, now);
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (DiffFormatter formatter = new DiffFormatter(bytes)) {
            formatter.format(edits, old, now);
        }
        String patch = bytes.toString(UTF_8);
        String omission = null;
        if (bytes.size() > MAX_PATCH_BYTES || patch.lines().count() > MAX_PATCH_LINES) {
            patch = "";
            omission = "its changes are larger than 200 KiB or 3,000 lines";
        } else if (!redacted.equals(text)) {
            omission = "something in it that looks like a credential is masked";
        } else if (!Arrays.equals(text.getBytes(UTF_8), after)) {
            omission = "it is not valid UTF-8";
        }
        patchChars += patch.length();
        return new DiffItem.File(
                path,
                note,
                edits.stream().mapToInt(Edit::getLengthB).sum(),
                edits.stream().mapToInt(Edit::getLengthA).sum(),
                patch,
                omission);
    }

    private long sizeOf(TreeDiff.Entry entry) throws IOException {
        return entry.hasContent() ? reader.getObjectSize(entry.id(), Constants.OBJ_BLOB) : 0;
    }

    private byte[] contentOf(TreeDiff.Entry entry) throws IOException {
        if (entry.is(FileMode.TYPE_GITLINK)) {
            return ("Subproject commit " + entry.id().name() + "\n").getBytes(UTF_8);
        }
        return entry.hasContent() ? reader.open(entry.id()).getCachedBytes(MAX_FILE_BYTES) : new byte[0];
    }

    private static String noteOn(TreeDiff.Entry before, TreeDiff.Entry after) {
        if (after.is(FileMode.TYPE_MISSING)) {
            return "deleted";
        }
        String type = switch (after.mode() & FileMode.TYPE_MASK) {
            case FileMode.TYPE_SYMLINK -> "symbolic link";
            case FileMode.TYPE_GITLINK -> "submodule";
            case FileMode.TYPE_TREE -> "empty folder";
            default -> FileMode.EXECUTABLE_FILE.equals(after.mode()) ? "executable file" : "file";
        };
        return before.is(FileMode.TYPE_MISSING)
                ? "new " + type
                : before.mode() == after.mode() ? "" : "changed to " + type;
    }
}
