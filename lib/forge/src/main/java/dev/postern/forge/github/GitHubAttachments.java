package dev.postern.forge.github;

import static java.util.function.Predicate.not;

import com.fasterxml.jackson.databind.JsonNode;
import dev.postern.common.RunFailure;
import dev.postern.common.net.Origin;
import dev.postern.forge.http.ForgeRequest;
import dev.postern.forge.rest.RestApi;
import dev.postern.forge.rest.RestJson;
import dev.postern.protocol.plan.InputPlan;
import java.net.URI;
import java.nio.file.Path;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;

/** The files that people upload to GitHub's issues and comments. Each is named by its address. */
record GitHubAttachments(RestApi api) {
    private static final String UUID = "[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}";

    /** An address with any other percent sign is no valid URI. */
    private static final Pattern BAD_ESCAPE = Pattern.compile("%(?!\\p{XDigit}{2})");

    private static final String FILE = "files/\\d{1,18}/\\w[\\w.%+-]{0,254}";
    private static final Pattern SOURCE =
            Pattern.compile("<(?:img|video)\\s(?:[^>]{0,500}?\\s)?src=\"(https?://[\\w.:-]+/[\\w./?=&;%-]+)\"");

    Optional<String> idOf(String address) {
        String paths =
                "user-attachments/(assets/%1$s|%2$s)|(?i:%3$s)/(assets/\\d{1,18}/%1$s|%2$s)|storage/user/\\d{1,18}/files/%1$s"
                        .formatted(UUID, FILE, Pattern.quote(api.repo().toString()));
        return Optional.of(address)
                .filter(Pattern.compile(Pattern.quote(webUrl()) + "/(" + paths + ")")
                        .asMatchPredicate())
                .filter(not(BAD_ESCAPE.asPredicate()));
    }

    /**
     * No App's token can read an attachment, and a person's could read those of other repositories, so none is sent. For an image in a
     * private repository, the rendered text has a signed address.
     */
    String save(InputPlan.Attachment attachment, Path file, long maxBytes) throws RunFailure {
        String path = attachment.comment() == 0
                ? "/issues/" + attachment.issue()
                : "/issues/comments/" + attachment.comment();
        JsonNode text = api.send(ForgeRequest.get(api.url(path)).with("Accept", "application/vnd.github.full+json"))
                .expect("could not read the text that shows it");
        if (idOf(attachment.id()).isEmpty() || !RestJson.body(text).contains(attachment.id())) {
            throw new RunFailure("the issue or comment does not show it");
        }
        String name = attachment.id().substring(attachment.id().lastIndexOf('/') + 1);
        String address = SOURCE.matcher(text.path("body_html").asText(""))
                .results()
                .map(source -> source.group(1).replace("&amp;", "&"))
                .filter(not(BAD_ESCAPE.asPredicate()))
                .filter(source -> name.matches(UUID)
                        && source.contains(name)
                        && isOfGitHub(URI.create(source.replaceFirst("[?%].*", ""))))
                .findFirst()
                .orElse(attachment.id());
        return api.saveWithoutCredential(URI.create(address), file, maxBytes);
    }

    private boolean isOfGitHub(URI source) {
        Origin web = Origin.of(URI.create(webUrl()));
        String host = String.valueOf(source.getHost());
        return host.equals("private-user-images.githubusercontent.com")
                || host.endsWith("." + web.host())
                || source.toString().startsWith(webUrl() + "/");
    }

    private String webUrl() {
        return new GitHub().webUrl(api.apiUrl());
    }
}
