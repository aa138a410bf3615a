package dev.postern.forge.gitea;

import com.fasterxml.jackson.databind.JsonNode;
import dev.postern.common.RunFailure;
import dev.postern.forge.rest.RestApi;
import dev.postern.protocol.plan.InputPlan;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** The files that people upload to Gitea's issues and comments. Each is named by a UUID. */
record GiteaAttachments(RestApi api) {
    private static final Pattern ADDRESS =
            Pattern.compile("(?:^|/)attachments/([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})$");

    /** The host does not matter, since the web pages may have another than the API, and {@link #save} uses neither. */
    static Optional<String> idOf(String address) {
        return ADDRESS.matcher(address).results().map(found -> found.group(1)).findFirst();
    }

    /** Gitea shows these below the text, whether or not the text refers to them. */
    static List<String> listedIn(JsonNode issueOrComment) {
        return issueOrComment
                .path("assets")
                .valueStream()
                .map(asset -> asset.path("uuid").asText())
                .toList();
    }

    /** Gitea serves any file that the credential can see by its UUID alone, also one of another repository. */
    String save(InputPlan.Attachment attachment, Path file, long maxBytes) throws RunFailure {
        boolean belongs = isListedIn("/issues/" + attachment.issue(), attachment)
                || (attachment.comment() != 0 && isListedIn("/issues/comments/" + attachment.comment(), attachment));
        if (!belongs) {
            throw new RunFailure("it was not uploaded to this issue or comment");
        }
        return api.save(
                URI.create(new Gitea().webUrl(api.apiUrl()) + "/attachments/" + attachment.id()), file, maxBytes);
    }

    private boolean isListedIn(String path, InputPlan.Attachment attachment) throws RunFailure {
        return api.getIfExists(path + "/assets").stream()
                .flatMap(JsonNode::valueStream)
                .anyMatch(asset -> asset.path("uuid").asText().equals(attachment.id()));
    }
}
