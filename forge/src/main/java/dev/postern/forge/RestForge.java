package dev.postern.forge;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.postern.protocol.RunFailure;
import java.net.URI;
import java.net.URLEncoder;
import java.util.Map;

/** What GitHub's and Gitea's APIs have in common. */
abstract sealed class RestForge implements Forge permits GitHub, Gitea {
    private final Http http;
    private final String repoUrl;

    RestForge(Http http, String repoUrl) {
        this.http = http;
        this.repoUrl = repoUrl;
    }

    abstract Request prepare(Request request);

    abstract Map<String, Object> creation(Comparison comparison, Proposal proposal);

    abstract boolean saysAlreadyOpen(Reply reply);

    @Override
    public final String open(Comparison comparison, Proposal proposal) throws RunFailure {
        Reply reply = http.send(prepare(Request.post(URI.create(repoUrl + "/pulls"), creation(comparison, proposal))));
        String failure = "could not open a pull request on " + comparison.target();
        if (saysAlreadyOpen(reply)) {
            return findOpen(comparison).orElseThrow(() -> reply.failure(failure));
        }
        return urlOf(reply.expect(failure));
    }

    final JsonNode listOpen(Comparison comparison, String query) throws RunFailure {
        JsonNode list = http.send(prepare(Request.get(URI.create(repoUrl + "/pulls?state=open&" + query))))
                .expect("could not list the pull requests of " + comparison.target());
        if (!list.isArray()) {
            throw new RunFailure(repoUrl + " did not answer as a forge's API: check delivery.pullRequest.apiUrl");
        }
        return list;
    }

    static String urlOf(JsonNode pullRequest) throws RunFailure {
        String url = pullRequest.path("html_url").asText();
        if (!url.matches("https?://[!-~]{1,500}")) {
            throw new RunFailure("the forge's answer has no pull request URL");
        }
        return url;
    }

    static String encode(String value) {
        return URLEncoder.encode(value, UTF_8);
    }
}
