package dev.postern.cli.files;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.postern.client.serialization.ResourceSerialization;
import dev.postern.common.RunFailure;
import dev.postern.common.text.Text;
import dev.postern.crds.Agent;
import dev.postern.crds.AgentDefinition;
import dev.postern.crds.AgentSpawner;
import dev.postern.crds.CheckedResource;
import dev.postern.crds.Station;
import dev.postern.planner.request.Catalog;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;

/** Our objects in some files, and what kept any from being read. */
public final class ManifestFiles {
    private static final Map<String, Class<? extends CheckedResource<?, ?>>> KINDS = Map.of(
            "Agent",
            Agent.class,
            "AgentDefinition",
            AgentDefinition.class,
            "AgentSpawner",
            AgentSpawner.class,
            "Station",
            Station.class);

    static final int MAX_BYTES = 16 << 20;

    /** The most that the API server takes for a whole object. The YAML parser takes the square of a line's length. */
    private static final int MAX_LINE_BYTES = 3 << 20;

    private final Set<String> identities = new HashSet<>();
    private final KubernetesSerialization kubernetes = new ResourceSerialization();
    private final IdentityHashMap<Document, HasMetadata> objects = new IdentityHashMap<>();
    private final List<Document> documents = new ArrayList<>();
    private final List<LintProblem> problems = new ArrayList<>();

    private ManifestFiles() {}

    /** @param names files, folders, or {@code -} for stdin */
    public static ManifestFiles read(List<String> names) throws IOException {
        ManifestFiles manifests = new ManifestFiles();
        Set<String> files = new LinkedHashSet<>();
        for (String name : names) {
            files.addAll(Files.isDirectory(Path.of(name)) ? filesIn(Path.of(name)) : List.of(name));
        }
        files.forEach(manifests::readFile);
        return manifests;
    }

    /** Hidden folders hold other things, such as CI's workflows. */
    private static List<String> filesIn(Path folder) throws IOException {
        try (Stream<Path> tree = Files.walk(folder, FileVisitOption.FOLLOW_LINKS)) {
            return tree.filter(path -> Files.isRegularFile(path)
                            && folder.relativize(path).toString().matches("(?i)(?!(.*/)?\\.).*\\.(ya?ml|json)"))
                    .map(Path::toString)
                    .sorted()
                    .toList();
        }
    }

    private void readFile(String file) {
        try (InputStream in = file.equals("-") ? System.in : Files.newInputStream(Path.of(file))) {
            byte[] content = in.readNBytes(MAX_BYTES + 1);
            if (content.length > MAX_BYTES || (content.length == 0 && file.equals("-"))) {
                // Most likely the command before the pipe has failed.
                problems.add(new LintProblem(
                        file, 0, "", "", content.length == 0 ? "stdin is empty" : "this is past the limit of 16 MiB"));
                return;
            }
            if (new String(content, ISO_8859_1).lines().anyMatch(line -> line.length() > MAX_LINE_BYTES)) {
                problems.add(new LintProblem(file, 0, "", "", "a line is past the limit of 3 MiB"));
                return;
            }
            Document.parse(file, new ByteArrayInputStream(content)).forEach(this::add);
        } catch (AliasExpansion.Exceeded e) {
            problems.add(new LintProblem(file, e.line(), "", "", RunFailure.describe(e)));
        } catch (MarkedYAMLException e) {
            problems.add(new LintProblem(
                    file, e.getProblemMark().getLine() + 1, "", "", "this is not valid YAML: " + e.getProblem()));
        } catch (YAMLException | IllegalArgumentException e) {
            problems.add(new LintProblem(
                    file, 0, "", "", "this is not valid YAML in UTF-8: " + Text.singleLine(RunFailure.describe(e))));
        } catch (IOException e) {
            problems.add(new LintProblem(
                    file,
                    0,
                    "",
                    "",
                    e instanceof NoSuchFileException ? "there is no such file" : RunFailure.describe(e)));
        }
    }

    private void add(Document document) {
        documents.add(document);
        if (document.identity().filter(identity -> !identities.add(identity)).isPresent()) {
            problems.add(document.problem("metadata.name", "an earlier object has this name too"));
        }
        Class<? extends CheckedResource<?, ?>> type = KINDS.get(document.kind());
        List<LintProblem> found = type == null
                ? List.of(document.problem("kind", "must be one of " + String.join(", ", Schemas.KINDS)))
                : Schemas.check(document);
        problems.addAll(found);
        if (type != null && found.isEmpty()) {
            CheckedResource<?, ?> object = kubernetes.convertValue(document.value(), type);
            object.getMetadata().setCreationTimestamp(Instant.EPOCH.toString());
            object.specFault()
                    .ifPresentOrElse(
                            fault -> problems.add(document.problem(fault.field(), fault.cause())),
                            () -> objects.put(document, object));
        }
    }

    public int count() {
        return documents.size();
    }

    public List<LintProblem> problems() {
        return List.copyOf(problems);
    }

    public <R extends HasMetadata> List<Manifest<R>> all(Class<R> type) {
        return documents.stream()
                .filter(document -> type.isInstance(objects.get(document)))
                .map(document -> new Manifest<>(type.cast(requireNonNull(objects.get(document))), document))
                .toList();
    }

    /** An object that names no namespace may be applied to any. */
    public Catalog catalog(@Nullable String namespace) {
        return new Catalog() {
            @Override
            public <R extends HasMetadata> Optional<R> find(Class<R> type, String name) {
                return in(type).filter(
                                object -> name.equals(object.getMetadata().getName()))
                        .findFirst();
            }

            @Override
            public List<Station> stations() {
                return in(Station.class).toList();
            }

            private <R extends HasMetadata> Stream<R> in(Class<R> type) {
                return all(type).stream()
                        .map(Manifest::object)
                        .filter(object -> namespace == null
                                || namespace.equals(
                                        requireNonNullElse(object.getMetadata().getNamespace(), namespace)));
            }
        };
    }
}
