package dev.postern.kit.github;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.postern.kit.Server;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Other tests rely on this validation, so it must be able to fail. */
class OpenApiTest {
    private final OpenApi create = OpenApi.operation("POST", "/repos/{owner}/{repo}/pulls");

    @Test
    void findsWrongRequests() {
        JsonNode body = Server.JSON.valueToTree(Map.of("head", "a", "draft", "yes", "titel", "x"));

        assertThat(String.join("\n", create.checkRequest(Map.of("force", "1"), body)))
                .contains("unknown parameter force", "unknown field titel", "'base' not found", "boolean expected");
    }

    @Test
    void findsWrongReplies() {
        ObjectNode reply = create.minimalReply(201);
        assertThat(create.checkReply(201, reply)).isEmpty();

        reply.withObject("/head/repo").remove("full_name");

        assertThat(create.checkReply(201, reply)).singleElement().asString().contains("full_name");
    }
}
