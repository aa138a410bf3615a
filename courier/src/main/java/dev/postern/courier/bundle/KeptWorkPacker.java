package dev.postern.courier.bundle;

import dev.postern.common.RunFailure;
import dev.postern.common.secrets.SecretMasker;
import dev.postern.courier.policy.CommitRange;
import dev.postern.courier.policy.PolicyChecker;
import dev.postern.courier.policy.SecretRedaction;
import dev.postern.git.Bundles;
import dev.postern.git.CommitRewriter;
import dev.postern.git.NewCommits;
import dev.postern.git.TrimmedBundle;
import dev.postern.git.WorkLimits;
import dev.postern.protocol.event.KeptWork;
import dev.postern.protocol.message.Checkout;
import dev.postern.protocol.message.FoundWork;
import dev.postern.protocol.message.WorkLine;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.Repository;
import org.jspecify.annotations.Nullable;

/**
 * Packs lines of work for storage: without credentials, and within the size limit. It always writes a new bundle,
 * because the agent's own may contain objects that no commit reaches and no check has seen.
 */
public record KeptWorkPacker(
        Repository repository, Checkout checkout, BundleImporter importer, PolicyChecker checker, SecretMasker masker) {
    /**
     * The commit that the agent submitted, and the one that was pushed in its place. They differ if it was signed, or its message was changed.
     *
     * @param isReproducible whether a redelivery of the first would give the second again
     */
    public record Pushed(ObjectId checked, ObjectId commit, boolean isReproducible) {}

    /**
     * The lines of work that could be imported, without their credentials.
     *
     * @param start the commit that the bundle builds on
     * @param tips the redacted tip of each range, in the same order
     * @param reasons how these lines differ from the agent's work
     */
    private record RedactedWork(
            FoundWork found,
            ObjectId start,
            Map<WorkLine, CommitRange> ranges,
            List<ObjectId> tips,
            Set<ObjectId> published,
            List<String> reasons) {
        /** Returns the index of the tip that becomes the bundle's HEAD. */
        int head() {
            return found.edits() == null
                    ? 0
                    : Math.max(0, List.copyOf(ranges.keySet()).indexOf(found.edits()));
        }

        /** Leaves out a line that lost all of its commits to redaction or trimming. */
        Map<WorkLine, ObjectId> keptTips(List<ObjectId> packedTips) {
            Map<WorkLine, ObjectId> kept = new LinkedHashMap<>();
            Iterator<ObjectId> packed = packedTips.iterator();
            ranges.forEach((line, range) -> {
                ObjectId tip = packed.next();
                if (tip.equals(range.tip()) || !published.contains(tip)) {
                    kept.put(line, tip);
                }
            });
            return kept;
        }
    }

    /**
     * @param base if not null, the bundle builds on this commit and does not repeat it
     * @param wholeFile where to write work that is too large for a Secret; null without an archive
     */
    KeptBundle pack(FoundWork work, long maxBytes, @Nullable Pushed base, @Nullable Path wholeFile)
            throws RunFailure, IOException {
        List<String> reasons = new ArrayList<>();
        Map<WorkLine, CommitRange> ranges = importLines(work, maxBytes, reasons);
        ObjectId start = base == null ? ObjectId.fromString(checkout.start()) : base.commit();
        if (ranges.isEmpty()) {
            return new KeptBundle(new byte[0], describe(work, start, Map.of(), reasons), null);
        }
        Set<ObjectId> published = published(ranges.values(), base);
        SecretRedaction redaction = checker.redaction(ranges.values());
        List<ObjectId> tips = redact(ranges.values(), redaction, published, base);
        redaction.describe().ifPresent(reasons::addFirst);

        RedactedWork redacted = new RedactedWork(work, start, ranges, tips, published, reasons);
        KeptBundle small = packForSecret(redacted);
        return wholeFile != null && small.description().trimmed()
                ? new KeptBundle(small.bytes(), small.description(), packForArchive(redacted, wholeFile))
                : small;
    }

    /** Leaves out files until the bundle fits into a Secret. */
    private KeptBundle packForSecret(RedactedWork work) {
        try {
            NewCommits commits = NewCommits.find(repository, work.tips(), work.published());
            TrimmedBundle bundle = TrimmedBundle.of(repository, knownCommits(work), commits, work.tips(), work.head());
            Map<WorkLine, ObjectId> kept = work.keptTips(bundle.tips());
            List<String> reasons = Stream.concat(work.reasons().stream(), bundle.omission().stream())
                    .toList();
            return new KeptBundle(
                    kept.isEmpty() ? new byte[0] : bundle.bytes(),
                    describe(work.found(), work.start(), kept, reasons)
                            .withTrimmed(!bundle.leftOut().isEmpty()),
                    null);
        } catch (IOException e) {
            return new KeptBundle(
                    new byte[0],
                    KeptWork.lost(masker.apply(RunFailure.describe(e))).withTrimmed(true),
                    null);
        }
    }

    /** Returns null if there is nothing to keep, or if the file could not be written. */
    private KeptBundle.@Nullable Whole packForArchive(RedactedWork work, Path file) throws IOException {
        KeptWork description = describe(work.found(), work.start(), work.keptTips(work.tips()), work.reasons());
        return description.commit() != null
                        && writeWhole(file, knownCommits(work), Bundles.headFirst(work.tips(), work.head()))
                ? new KeptBundle.Whole(file, description)
                : null;
    }

    /** Returns the commits that whoever opens the bundle already has. */
    private List<ObjectId> knownCommits(RedactedWork work) {
        return List.of(work.start(), ObjectId.fromString(checkout.start()), ObjectId.fromString(checkout.baseTip()));
    }

    /** Returns false if several lines of work together exceed the limit, or the disk is full. */
    private boolean writeWhole(Path file, List<ObjectId> known, List<ObjectId> tips) throws IOException {
        // An upload may still be reading the earlier file.
        Files.deleteIfExists(file);
        try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(file))) {
            Bundles.write(repository, known, tips, out, WorkLimits.BUNDLE_BYTES);
            return true;
        } catch (IOException _) {
            Files.deleteIfExists(file);
            return false;
        }
    }

    /** Adds a reason for each line that is incomplete or cannot be imported. */
    private Map<WorkLine, CommitRange> importLines(FoundWork work, long maxBytes, List<String> reasons)
            throws IOException {
        Map<WorkLine, CommitRange> ranges = new LinkedHashMap<>();
        for (WorkLine line : work.lines()) {
            String problem = line.problem();
            try {
                ranges.put(line, importer.importLine(line, maxBytes));
            } catch (RunFailure e) {
                problem = e.explanation();
            }
            if (problem != null) {
                reasons.add(problem + " (" + line.name() + ")");
            }
        }
        return ranges;
    }

    private static Set<ObjectId> published(Collection<CommitRange> ranges, @Nullable Pushed base) {
        Set<ObjectId> published = new HashSet<>();
        ranges.forEach(range -> published.addAll(range.boundary()));
        if (base != null) {
            Collections.addAll(published, base.checked(), base.commit());
        }
        return published;
    }

    /** Returns the tip of each range, without credentials and on top of the commit that was pushed. */
    private List<ObjectId> redact(
            Collection<CommitRange> ranges, SecretRedaction redaction, Set<ObjectId> published, @Nullable Pushed base)
            throws RunFailure, IOException {
        CommitRewriter rewriter = new CommitRewriter(repository);
        if (base != null && !base.checked().equals(base.commit())) {
            rewriter.replacing(base.checked(), base.commit());
        }
        List<ObjectId> tips = ranges.stream().map(range -> range.tip().copy()).toList();
        List<ObjectId> redacted = tips.stream()
                .map(redaction.apply(rewriter, NewCommits.find(repository, tips, published)))
                .toList();
        if (!redaction.isEmpty()) {
            // The copies are checked again, so that nothing is kept if a credential survived the redaction.
            for (ObjectId tip : redacted) {
                checker.checkSecrets(CommitRange.read(repository, checkout, tip), Map.of());
            }
        }
        return redacted;
    }

    /** A redelivery takes the line that was meant for the pull request, or else the first of the others. */
    private KeptWork describe(FoundWork work, ObjectId start, Map<WorkLine, ObjectId> kept, List<String> reasons) {
        Function<@Nullable WorkLine, Optional<String>> tipOf =
                line -> Optional.ofNullable(line).map(kept::get).map(ObjectId::name);
        KeptWork description = tipOf.apply(work.edits())
                .or(() -> kept.values().stream().findFirst().map(ObjectId::name))
                .map(commit -> KeptWork.of(
                        start.name(),
                        commit,
                        tipOf.apply(work.commits())
                                .filter(tip -> !tip.equals(commit))
                                .orElse(null)))
                .orElse(KeptWork.NOTHING)
                .withOthers(work.others().stream()
                        .map(line -> new KeptWork.Other(
                                masker.apply(line.name()), tipOf.apply(line).orElse(null)))
                        .toList());
        return reasons.isEmpty() ? description : description.withReason(masker.apply(String.join("; ", reasons)));
    }
}
