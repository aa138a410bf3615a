package dev.postern.courier.policy;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.postern.git.TreeDiff;
import dev.postern.git.WorkLimits;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.eclipse.jgit.diff.Edit;
import org.eclipse.jgit.diff.EditList;
import org.eclipse.jgit.diff.HistogramDiff;
import org.eclipse.jgit.diff.RawText;
import org.eclipse.jgit.diff.RawTextComparator;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.ObjectReader;

/**
 * Finds the lines that differ between two versions of a file. A file that is too large to compare in memory counts as
 * completely replaced.
 *
 * @param decodesUtf16 whether a file in UTF-16 is read as that; otherwise every file is read as UTF-8
 */
record ChangedLines(ObjectReader reader, boolean decodesUtf16) {
    /** A longer line is tested in pieces, each of which starts with the end of the one before. */
    private static final int PIECE_BYTES = 1 << 20;

    private static final int OVERLAP_BYTES = 4096;

    /** Git treats a file as binary if its first bytes, up to this many, contain a NUL. */
    private static final int SNIFF_BYTES = 8000;

    private static final int MAX_DIFFED_LINES = 10_000;
    private static final int MAX_COUNTED_LINES = 400_000;

    /** JGit keeps the offset of each line, which for empty lines takes many times the file's size. */
    private static final int MAX_LINES_IN_MEMORY = 1_000_000;

    record Count(long added, long deleted) {}

    ChangedLines(ObjectReader reader) {
        this(reader, false);
    }

    /** A binary file counts as zero lines, as it does on a forge. */
    Count count(TreeDiff.Entry before, TreeDiff.Entry after) throws IOException {
        if (before.id().equals(after.id()) || isBinary(before) || isBinary(after)) {
            return new Count(0, 0);
        }
        if (!areComparable(before, after)) {
            return new Count(lineCount(after), lineCount(before));
        }
        EditList edits = diff(text(before), text(after));
        return new Count(
                edits.stream().mapToLong(Edit::getLengthB).sum(),
                edits.stream().mapToLong(Edit::getLengthA).sum());
    }

    /** Whether an added or deleted line passes the test, against every earlier version. Binary files are tested too. */
    boolean anyChanged(TreeDiff.Difference difference, Predicate<String> test) throws IOException {
        for (TreeDiff.Entry before : new HashSet<>(difference.before())) {
            if (!anyChangedInAnyEncoding(before, difference.after(), test)) {
                return false;
            }
        }
        return true;
    }

    /** The bytes are always read as UTF-8 too, or a byte order mark would hide the rest of a file. */
    private boolean anyChangedInAnyEncoding(TreeDiff.Entry before, TreeDiff.Entry after, Predicate<String> test)
            throws IOException {
        return anyChanged(before, after, test)
                || ((utf16Of(before).isPresent() || utf16Of(after).isPresent())
                        && new ChangedLines(reader, true).anyChanged(before, after, test));
    }

    private boolean anyChanged(TreeDiff.Entry before, TreeDiff.Entry after, Predicate<String> test) throws IOException {
        if (before.id().equals(after.id())) {
            return false;
        }
        if (!areComparable(before, after)) {
            return anyLine(after, test) || anyLine(before, test);
        }
        RawText old = text(before);
        RawText current = text(after);
        return diff(old, current).stream()
                .flatMap(edit -> Stream.concat(
                        IntStream.range(edit.getBeginA(), edit.getEndA()).mapToObj(old::getString),
                        IntStream.range(edit.getBeginB(), edit.getEndB()).mapToObj(current::getString)))
                .map(ChangedLines::withoutCarriageReturn)
                .anyMatch(test);
    }

    private boolean areComparable(TreeDiff.Entry before, TreeDiff.Entry after) throws IOException {
        return before.hasContent() && after.hasContent() && fitsInMemory(before) && fitsInMemory(after);
    }

    private boolean fitsInMemory(TreeDiff.Entry file) throws IOException {
        long size = size(file);
        return size <= MAX_LINES_IN_MEMORY
                || (size <= WorkLimits.IN_MEMORY_BYTES && lineCount(file) <= MAX_LINES_IN_MEMORY);
    }

    /**
     * A real diff can take quadratic time, so a large change is found by counting lines, which misses only moved lines.
     */
    private static EditList diff(RawText before, RawText after) {
        Edit region = RawTextComparator.DEFAULT.reduceCommonStartEnd(
                before, after, new Edit(0, before.size(), 0, after.size()));
        int lines = region.getLengthA() + region.getLengthB();
        if (lines <= MAX_DIFFED_LINES) {
            return new HistogramDiff().diff(RawTextComparator.DEFAULT, before, after);
        }
        if (lines > MAX_COUNTED_LINES) {
            return EditList.singleton(region);
        }
        Map<String, Integer> surplus = new HashMap<>();
        IntStream.range(region.getBeginA(), region.getEndA())
                .forEach(line -> surplus.merge(before.getString(line), 1, Integer::sum));
        EditList edits = new EditList();
        IntStream.range(region.getBeginB(), region.getEndB())
                .filter(line -> surplus.merge(after.getString(line), -1, Integer::sum) < 0)
                .forEach(line -> edits.add(new Edit(0, 0, line, line + 1)));
        IntStream.range(region.getBeginA(), region.getEndA())
                .filter(line -> surplus.merge(before.getString(line), -1, Integer::sum) >= 0)
                .forEach(line -> edits.add(new Edit(line, line + 1, 0, 0)));
        return edits;
    }

    private boolean anyLine(TreeDiff.Entry file, Predicate<String> test) throws IOException {
        ByteArrayOutputStream line = new ByteArrayOutputStream();
        try (InputStream in = new BufferedInputStream(open(file))) {
            for (int next = in.read(); next >= 0; next = in.read()) {
                if (next != '\n') {
                    line.write(next);
                }
                if (next == '\n' || line.size() == PIECE_BYTES) {
                    if (test.test(withoutCarriageReturn(line.toString(UTF_8)))) {
                        return true;
                    }
                    byte[] carried = next == '\n'
                            ? new byte[0]
                            : Arrays.copyOfRange(line.toByteArray(), PIECE_BYTES - OVERLAP_BYTES, PIECE_BYTES);
                    line.reset();
                    line.writeBytes(carried);
                }
            }
        }
        return line.size() > 0 && test.test(withoutCarriageReturn(line.toString(UTF_8)));
    }

    /** This lets {@code $} match in a file with Windows line ends. */
    private static String withoutCarriageReturn(String line) {
        return line.endsWith("\r") ? line.substring(0, line.length() - 1) : line;
    }

    private long lineCount(TreeDiff.Entry file) throws IOException {
        long count = 0;
        byte last = '\n';
        byte[] buffer = new byte[8192];
        try (InputStream in = open(file)) {
            for (int length = in.read(buffer); length > 0; length = in.read(buffer)) {
                for (int i = 0; i < length; i++) {
                    count += buffer[i] == '\n' ? 1 : 0;
                }
                last = buffer[length - 1];
            }
        }
        return last == '\n' ? count : count + 1;
    }

    private boolean isBinary(TreeDiff.Entry file) throws IOException {
        try (InputStream in = open(file)) {
            return new String(in.readNBytes(SNIFF_BYTES), ISO_8859_1).indexOf('\0') >= 0;
        }
    }

    private Optional<Charset> utf16Of(TreeDiff.Entry file) throws IOException {
        try (InputStream in = openBytes(file)) {
            return Utf16.detect(in.readNBytes(Utf16.SNIFF_BYTES));
        }
    }

    private InputStream open(TreeDiff.Entry file) throws IOException {
        Optional<Charset> utf16 = decodesUtf16 ? utf16Of(file) : Optional.empty();
        return utf16.isPresent() ? Utf16.toUtf8(openBytes(file), utf16.get()) : openBytes(file);
    }

    private InputStream openBytes(TreeDiff.Entry file) throws IOException {
        return file.hasContent()
                ? reader.open(file.id(), Constants.OBJ_BLOB).openStream()
                : InputStream.nullInputStream();
    }

    private RawText text(TreeDiff.Entry file) throws IOException {
        if (decodesUtf16) {
            try (InputStream in = open(file)) {
                return new RawText(in.readAllBytes());
            }
        }
        return new RawText(reader.open(file.id(), Constants.OBJ_BLOB).getCachedBytes(WorkLimits.IN_MEMORY_BYTES));
    }

    private long size(TreeDiff.Entry file) throws IOException {
        return reader.getObjectSize(file.id(), Constants.OBJ_BLOB);
    }
}
