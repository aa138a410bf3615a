package dev.postern.kit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * The CRDs of the last release, and the objects and kept work that it wrote on a real cluster. Never edit these files:
 * {@code make upgrade-test RECORD_FIXTURES=true} exports them.
 */
public final class ReleasedFixtures {
    private ReleasedFixtures() {}

    /** @param file its name in {@code crds/} */
    public static JsonNode crd(String file) {
        return Yaml.parse(text("crds/" + file));
    }

    /** Objects of all four kinds, as the API server returned them. */
    public static List<JsonNode> objects() {
        return Yaml.parse(text("objects.yaml")).path("items").valueStream().toList();
    }

    public static JsonNode keptWorkSecret() {
        return Yaml.parse(text("kept-work.yaml"));
    }

    /** The Agent that owns {@link #keptWorkSecret()}. */
    public static JsonNode agentWithKeptWork() {
        JsonNode uid = keptWorkSecret().at("/metadata/ownerReferences/0/uid");
        return objects().stream()
                .filter(object -> object.at("/metadata/uid").equals(uid))
                .findFirst()
                .orElseThrow();
    }

    /** Sets the branch main of a bare repository to the commit on which the kept work builds. */
    public static void restoreRepository(Path bareRepository) throws IOException {
        Path bundle = Files.write(bareRepository.resolve("released.bundle"), bytes("repository.bundle"));
        Command.sh(bareRepository, "git fetch --quiet --force released.bundle main:main");
        Files.delete(bundle);
    }

    private static String text(String file) {
        return new String(bytes(file), UTF_8);
    }

    private static byte[] bytes(String file) {
        try (InputStream stream =
                requireNonNull(ReleasedFixtures.class.getResourceAsStream("/released/" + file), file)) {
            return stream.readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
