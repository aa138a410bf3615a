package dev.postern.courier.commits;

import dev.postern.common.text.ForgeTextEscaper;
import dev.postern.common.text.Text;
import dev.postern.courier.description.AgentSummary;
import dev.postern.courier.policy.CommitRange;
import dev.postern.git.CommitRewriter;
import dev.postern.git.OwnCommits;
import dev.postern.protocol.plan.CourierPlan;
import dev.postern.protocol.plan.TextTemplate;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.revwalk.RevCommit;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites the commits that a delivery pushes. Every commit keeps its tree, and the same commits always give the same result.
 *
 * @param key null if the courier does not sign
 */
public record CommitFinisher(
        Repository repository,
        CourierPlan.Commits settings,
        @Nullable SigningKey key) {
    /**
     * Returns the message for a commit that Postern made from uncommitted edits. Without a template or a title from the agent it is
     * empty, and that commit keeps its message and its id.
     *
     * @param title what {@code {title}} stands for
     */
    public Optional<String> ownMessage(AgentSummary summary, String title) {
        return Optional.ofNullable(settings.message())
                .or(() -> Optional.of(TextTemplate.of(TextTemplate.Slot.TITLE))
                        .filter(_ -> !summary.title().isEmpty()))
                .map(template -> template.fill(
                                        ofAgent(title).strip(),
                                        ofAgent(Text.visible(summary.text())).strip())
                                .strip()
                        + "\n");
    }

    /** Returns the new tip. */
    public ObjectId finish(CommitRange range, Optional<String> ownMessage) throws IOException {
        UnaryOperator<String> messages = message ->
                signedOff(ownMessage.filter(_ -> OwnCommits.hasMessage(message)).orElseGet(() -> ofAgent(message)));
        List<RevCommit> commits = range.newCommits().commits();
        Set<RevCommit> affected = new HashSet<>();
        for (RevCommit id : commits) {
            RevCommit commit = repository.parseCommit(id.copy());
            // A forge may ignore the encoding that a commit declares, so such a commit is always rewritten in UTF-8.
            if (vouchesForAuthor()
                    || commit.getEncodingName() != null
                    || !messages.apply(commit.getFullMessage()).equals(commit.getFullMessage())) {
                affected.add(id);
            }
        }
        CommitRewriter rewriter = new CommitRewriter(repository).changingMessages(messages);
        if (vouchesForAuthor()) {
            rewriter.settingIdentity(settings.author());
        }
        if (key != null) {
            rewriter.signingWith(key);
        }
        return rewriter.rewrite(commits, affected).apply(range.tip());
    }

    /** A forge acts on a commit's message as it does on a comment: "Fixes #12" closes that issue, and a mention notifies someone. */
    private String ofAgent(String text) {
        return ForgeTextEscaper.escapeReferences(vouchesForAuthor() ? CommitTrailers.withoutPeople(text) : text);
    }

    /** An App's identity is known only to the forge, so its sign-off is added when the App signs. */
    private String signedOff(String message) {
        return settings.signOff() && !settings.signWithApp()
                ? CommitTrailers.signedOff(message, settings.author())
                : message;
    }

    private boolean vouchesForAuthor() {
        return settings.areSigned() || settings.signOff();
    }
}
