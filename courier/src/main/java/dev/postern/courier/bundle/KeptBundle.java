package dev.postern.courier.bundle;

import dev.postern.common.RunFailure;
import dev.postern.common.secrets.SecretMasker;
import dev.postern.courier.policy.CommitRange;
import dev.postern.courier.policy.PolicyChecker;
import dev.postern.courier.policy.SecretRedaction;
import dev.postern.git.CommitRewriter;
import dev.postern.git.NewCommits;
import dev.postern.git.TrimmedBundle;
import dev.postern.protocol.event.KeptWork;
import dev.postern.protocol.message.Checkout;
import dev.postern.protocol.message.FoundWork;
import dev.postern.protocol.message.WorkLine;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.Repository;
import org.jspecify.annotations.Nullable;

/**
 * Lines of work made fit to be stored: with no credential, and within the size limit.
 *
 * @param bytes empty if nothing could be kept
 */
@SuppressWarnings("ArrayRecordComponent")
public record KeptBundle(byte[] bytes, KeptWork description, boolean isTrimmed) {
    /** The commit that was checked, and the one that was pushed for it. */
    public record Pushed(ObjectId checked, ObjectId commit) {}

    /** Bundles afresh, because the agent's own bundle may hold objects that no commit reaches and no check has seen. */
    public record Packer(
            Repository repository,
            Checkout checkout,
            BundleImporter importer,
            PolicyChecker checker,
            SecretMasker masker) {
        /** @param base if not null, the bundle builds on it and does not repeat it */
        KeptBundle pack(FoundWork found, long maxBytes, @Nullable Pushed base) throws RunFailure, IOException {
            List<String> reasons = new ArrayList<>();
            Map<WorkLine, CommitRange> opened = open(found, maxBytes, reasons);
            ObjectId start = base == null ? ObjectId.fromString(checkout.start()) : base.commit();
            if (opened.isEmpty()) {
                return new KeptBundle(new byte[0], describe(found, start, Map.of(), reasons), false);
            }
            Set<ObjectId> published = new HashSet<>();
            opened.values().forEach(range -> published.addAll(range.boundary()));
            CommitRewriter rewriter = new CommitRewriter(repository);
            if (base != null) {
                Collections.addAll(published, base.checked(), base.commit());
                if (!base.checked().equals(base.commit())) {
                    rewriter.replacing(base.checked(), base.commit());
                }
            }
            List<ObjectId> tips =
                    opened.values().stream().map(range -> range.tip().copy()).toList();
            SecretRedaction redaction = checker.redaction(opened.values());
            List<ObjectId> blanked = tips.stream()
                    .map(redaction.apply(rewriter, NewCommits.find(repository, tips, published)))
                    .toList();
            for (ObjectId tip : redaction.isEmpty() ? List.<ObjectId>of() : blanked) {
                checker.checkSecrets(CommitRange.read(repository, checkout, tip), Map.of());
            }
            redaction.describe().ifPresent(reasons::addFirst);

            List<WorkLine> lines = List.copyOf(opened.keySet());
            List<ObjectId> known =
                    List.of(start, ObjectId.fromString(checkout.start()), ObjectId.fromString(checkout.baseTip()));
            int head = found.edits() == null ? 0 : Math.max(0, lines.indexOf(found.edits()));
            TrimmedBundle bundle =
                    TrimmedBundle.of(repository, known, NewCommits.find(repository, blanked, published), blanked, head);
            bundle.omission().ifPresent(reasons::add);

            Map<WorkLine, ObjectId> kept = new LinkedHashMap<>();
            for (int i = 0; i < lines.size(); i++) {
                ObjectId tip = bundle.tips().get(i);
                boolean nothingIsLeft = !tip.equals(tips.get(i)) && published.contains(tip);
                if (!nothingIsLeft) {
                    kept.put(lines.get(i), tip);
                }
            }
            return new KeptBundle(
                    kept.isEmpty() ? new byte[0] : bundle.bytes(),
                    describe(found, start, kept, reasons),
                    !bundle.leftOut().isEmpty());
        }

        private Map<WorkLine, CommitRange> open(FoundWork found, long maxBytes, List<String> reasons)
                throws IOException {
            Map<WorkLine, CommitRange> opened = new LinkedHashMap<>();
            for (WorkLine line : found.lines()) {
                String problem = line.problem();
                try {
                    opened.put(line, importer.importLine(line, maxBytes));
                } catch (RunFailure e) {
                    problem = e.explanation();
                }
                if (problem != null) {
                    reasons.add(problem + " (" + line.name() + ")");
                }
            }
            return opened;
        }

        /** A redelivery takes the line that was meant for the pull request, or else the first of the others. */
        private KeptWork describe(FoundWork found, ObjectId start, Map<WorkLine, ObjectId> kept, List<String> reasons) {
            Function<@Nullable WorkLine, Optional<String>> tipOf =
                    line -> Optional.ofNullable(line).map(kept::get).map(ObjectId::name);
            Optional<String> commit = tipOf.apply(found.edits())
                    .or(() -> kept.values().stream().findFirst().map(ObjectId::name));
            return new KeptWork(
                    commit.map(_ -> start.name()).orElse(null),
                    commit.orElse(null),
                    tipOf.apply(found.commits())
                            .filter(tip -> !commit.equals(Optional.of(tip)))
                            .orElse(null),
                    reasons.isEmpty() ? null : masker.apply(String.join("; ", reasons)),
                    found.others().stream()
                            .map(line -> new KeptWork.Other(
                                    masker.apply(line.name()), tipOf.apply(line).orElse(null)))
                            .toList());
        }
    }
}
