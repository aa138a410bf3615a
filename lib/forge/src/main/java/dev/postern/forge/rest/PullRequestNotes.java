package dev.postern.forge.rest;

import com.fasterxml.jackson.databind.JsonNode;
import dev.postern.common.RunFailure;
import dev.postern.forge.PullRequestContent;
import dev.postern.forge.http.ForgeRequest;
import dev.postern.forge.http.TransientFailure;
import dev.postern.forge.http.Unauthorized;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What a run adds to a pull request that it did not open. Each note has a hidden key, so that a retry does not add it twice. */
record PullRequestNotes(RestApi api, long number) {
    private static final String COMMENT_INTRO = "Postern could not add this note to the description.";

    void announcePush(String uid, String commit) throws RunFailure {
        write(pushKey(uid) + commit + " -->", "");
    }

    void add(String uid, String text) throws RunFailure {
        write("<!-- postern run " + uid + " notes -->", "\n\n" + text.strip());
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

    /** Appends to the description, which notifies no one and needs no further permission. If that fails, it adds a comment. */
    private void write(String key, String text) throws RunFailure {
        String failure = "could not add a note to the pull request";
        String body = RestJson.body(api.get("/pulls/" + number).expect(failure));
        if (body.contains(key)) {
            return;
        }
        String longer = (body + "\n\n" + key + text + "\n").stripLeading();
        boolean edited = longer.length() <= PullRequestContent.MAX_BODY_CHARS
                && api.send(ForgeRequest.patch(api.url("/pulls/" + number), Map.of("body", longer)))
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
