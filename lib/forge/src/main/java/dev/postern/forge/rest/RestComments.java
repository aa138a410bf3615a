package dev.postern.forge.rest;

import com.fasterxml.jackson.databind.JsonNode;
import dev.postern.common.RunFailure;
import dev.postern.forge.IssueComments;
import dev.postern.forge.Remark;
import dev.postern.forge.http.ForgeRequest;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;

/** Comments, for forges whose API is modelled on GitHub's. */
public record RestComments(
        RestApi api, Function<JsonNode, Remark> remarks, Function<JsonNode, List<String>> attachments)
        implements IssueComments {
    private static final Pattern ISSUE_NUMBER = Pattern.compile("/(\\d{1,18})#issuecomment-");

    /** The forge filters by the time of the last update. */
    @Override
    public List<Comment> listSince(Instant since) throws RunFailure {
        return api.listIfExists("/issues/comments?since=" + RestApi.encode(since.toString())).stream()
                .filter(comment -> !CommentKey.hasAny(comment)
                        && !RestJson.time(comment, "created_at").isBefore(since))
                .flatMap(comment -> ISSUE_NUMBER
                        .matcher(comment.path("html_url").asText())
                        .results()
                        .limit(1)
                        .map(issue -> new Comment(
                                comment.path("id").asLong(),
                                Long.parseLong(issue.group(1)),
                                remarks.apply(comment),
                                attachments.apply(comment))))
                .sorted(Comparator.comparingLong(Comment::id))
                .toList();
    }

    @Override
    public void react(long comment, Reaction reaction) throws RunFailure {
        api.writeIfExists(ForgeRequest.post(
                api.url("/issues/comments/" + comment + "/reactions"),
                Map.of("content", reaction == Reaction.ACCEPTED ? "eyes" : "confused")));
    }

    @Override
    public void postOnce(long issue, String key, String text) throws RunFailure {
        if (find(issue, key).isEmpty()) {
            post(issue, CommentKey.append(text, key));
        }
    }

    @Override
    public void postOrEdit(long issue, String key, String text) throws RunFailure {
        String body = CommentKey.append(text, key);
        Optional<JsonNode> posted = find(issue, key);
        if (posted.isEmpty()) {
            post(issue, body);
        } else if (!RestJson.body(posted.get()).equals(body)) {
            api.writeIfExists(ForgeRequest.patch(
                    api.url("/issues/comments/" + posted.get().path("id").asLong()), Map.of("body", body)));
        }
    }

    /** Anyone can copy a key once it is posted, so only the first comment with it counts. */
    private Optional<JsonNode> find(long issue, String key) throws RunFailure {
        return api.listIfExists(pathOf(issue)).stream()
                .filter(comment -> CommentKey.has(comment, key))
                .findFirst();
    }

    private void post(long issue, String body) throws RunFailure {
        api.writeIfExists(ForgeRequest.post(api.url(pathOf(issue)), Map.of("body", body)));
    }

    private static String pathOf(long issue) {
        return "/issues/" + issue + "/comments";
    }
}
