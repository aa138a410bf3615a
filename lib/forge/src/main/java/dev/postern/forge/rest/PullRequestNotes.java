package dev.postern.forge.rest;

import com.fasterxml.jackson.databind.JsonNode;
import dev.postern.common.RunFailure;
import dev.postern.forge.PullRequestContent;
import dev.postern.forge.http.ForgeRequest;
import dev.postern.forge.http.TransientFailure;
import dev.postern.forge.http.Unauthorized;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What a run adds to a pull request that it did not open. Each note has a hidden key, so that a retry does not add it twice. */
record PullRequestNotes(RestApi api, long number) {
    private static final String COMMENT_INTRO = "Postern could not add this note to the description.";

    void announcePush(String uid, String commit) throws RunFailure {
        String key = pushKey(uid) + commit + " -->";
        write(body -> body.contains(key) ? body : (body + "\n\n" + key + "\n").stripLeading(), key, "");
    }

    void edit(UnaryOperator<String> change, String uid, String comment) throws RunFailure {
        write(change, "<!-- postern run " + uid + " notes -->", "\n\n" + comment.strip());
    }

    List<String> announcedCommits(JsonNode pullRequest, String uid) throws RunFailure {
        Pattern key = Pattern.compile(Pattern.quote(pushKey(uid)) + "(\\p{XDigit}{40}) -->");
        return Stream.concat(Stream.of(RestJson.body(pullRequest)), comments().stream())
                .flatMap(text -> key.matcher(text).results())
                .map(found -> found.group(1))
                .toList();
    }

    private static String pushKey(String uid) {
        return "<!-- postern run " + uid + " pushes ";
    }

    /** Edits the description, which notifies no one and needs no further permission. If that fails, it adds a comment. */
    private void write(UnaryOperator<String> change, String key, String text) throws RunFailure {
        String failure = "could not add a note to the pull request";
        String body = RestJson.body(api.get("/pulls/" + number).expect(failure));
        String changed = change.apply(body);
        if (changed.equals(body)) {
            return;
        }
        boolean edited = changed.length() <= PullRequestContent.MAX_BODY_CHARS
                && api.send(ForgeRequest.patch(api.url("/pulls/" + number), Map.of("body", changed)))
                        .unlessUnauthorized(failure)
                        .unlessTransient(failure)
                        .ok();
        if (!edited && comments().stream().noneMatch(comment -> comment.contains(key))) {
            api.post(commentsPath(), Map.of("body", COMMENT_INTRO + "\n\n" + key + text))
                    .expect(failure);
        }
    }

    /** A credential that may not read comments cannot have written any, so a refusal counts as an empty list. */
    private List<String> comments() throws RunFailure {
        try {
            return api.list(commentsPath(), "could not read the pull request's comments").stream()
                    .map(RestJson::body)
                    .toList();
        } catch (TransientFailure | Unauthorized e) {
            throw e;
        } catch (RunFailure _) {
            return List.of();
        }
    }

    private String commentsPath() {
        return "/issues/" + number + "/comments";
    }
}
