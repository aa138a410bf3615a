package dev.postern.cli.files;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.postern.client.serialization.ResourceSerialization;
import dev.postern.common.RunFailure;
import dev.postern.common.text.Text;
import dev.postern.crds.CheckedResource;
import dev.postern.crds.station.Station;
import dev.postern.planner.request.Catalog;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.CharacterCodingException;
import java.nio.file.FileSystemLoopException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;

/** Postern's objects in a set of files, and the problems that prevented any of them from being read. */
public final class ManifestFiles {
    static final int MAX_FILE_BYTES = 16 << 20;
    /** This is the API server's limit for a whole object. The YAML parser's time grows with the square of a line's length. */
    private static final int MAX_LINE_BYTES = 3 << 20;

    private static final String STDIN = "-";
    private static final Pattern MANIFEST_NAME = Pattern.compile("(?i).*\\.(ya?ml|json)");

    private final KubernetesSerialization serialization = new ResourceSerialization();
    private final Set<String> identities = new HashSet<>();
    private final List<Manifest<?>> manifests = new ArrayList<>();

    // These indexes keep the time for a lookup from growing with the number of files.
    private final Map<String, List<HasMetadata>> byName = new HashMap<>();
    private final Map<String, List<Station>> stationsByRecipe = new HashMap<>();

    /** What remains of the objects that have invalid fields. Nothing can refer to these. */
    private final List<Manifest<?>> incomplete = new ArrayList<>();

    private final List<LintProblem> problems = new ArrayList<>();
    private int objectCount;

    private ManifestFiles() {}

    /** @param names files, directories, or {@code -} for standard input */
    public static ManifestFiles read(List<String> names) throws IOException {
        Set<String> files = new LinkedHashSet<>();
        for (String name : names) {
            files.addAll(Files.isDirectory(Path.of(name)) ? filesIn(Path.of(name)) : List.of(name));
        }
        ManifestFiles result = new ManifestFiles();
        files.forEach(result::readFile);
        return result;
    }

    /** Reads a text that is known to be YAML. */
    public static ManifestFiles parse(String name, String text) {
        ManifestFiles result = new ManifestFiles();
        Document.parse(name, new ByteArrayInputStream(text.getBytes(UTF_8))).forEach(result::add);
        return result;
    }

    /** Reads the files as {@link #read} does, but fails if any object cannot be read. */
    public static ManifestFiles readValid(List<String> arguments) throws RunFailure, IOException {
        ManifestFiles files = read(arguments);
        if (!files.problems().isEmpty()) {
            throw new RunFailure(
                    files.problems().stream().map(LintProblem::describe).collect(joining("\n")));
        }
        return files;
    }

    /** Tells a file or a directory from the name of an object. */
    public static boolean isFileArgument(String argument) {
        return argument.matches("-|\\.|.*/.*|(?i).*\\.(ya?ml|json)");
    }

    /** This skips hidden files and directories, which hold other things, such as CI workflows. */
    private static Set<String> filesIn(Path root) throws IOException {
        Set<String> files = new TreeSet<>();
        Files.walkFileTree(root, Set.of(FileVisitOption.FOLLOW_LINKS), Integer.MAX_VALUE, new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult preVisitDirectory(Path directory, BasicFileAttributes attributes) {
                return isHidden(directory) ? FileVisitResult.SKIP_SUBTREE : FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
                if (attributes.isRegularFile()
                        && !isHidden(file)
                        && MANIFEST_NAME.matcher(file.toString()).matches()) {
                    files.add(file.toString());
                }
                return FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFileFailed(Path path, IOException failure) throws IOException {
                // A link that forms a loop leads only to files that are found anyway.
                if (failure instanceof FileSystemLoopException || isHidden(path)) {
                    return FileVisitResult.CONTINUE;
                }
                throw failure;
            }

            private boolean isHidden(Path path) {
                return !path.equals(root) && String.valueOf(path.getFileName()).startsWith(".");
            }
        });
        return files;
    }

    private void readFile(String file) {
        try {
            Document.parse(file, new ByteArrayInputStream(contentOf(file))).forEach(this::add);
        } catch (AliasExpansion.LimitExceededException e) {
            problems.add(LintProblem.atLine(file, e.line(), RunFailure.describe(e)));
        } catch (MarkedYAMLException e) {
            problems.add(LintProblem.atLine(
                    file, e.getProblemMark().getLine() + 1, "this is not valid YAML: " + e.getProblem()));
        } catch (YAMLException | IllegalArgumentException e) {
            problems.add(LintProblem.inFile(
                    file,
                    e.getCause() instanceof CharacterCodingException
                            ? "this is not valid YAML in UTF-8: save the file with that encoding"
                            : "this is not valid YAML in UTF-8: " + Text.singleLine(RunFailure.describe(e))));
        } catch (NoSuchFileException _) {
            problems.add(LintProblem.inFile(file, "there is no such file"));
        } catch (IOException | RunFailure e) {
            problems.add(LintProblem.inFile(file, RunFailure.describe(e)));
        }
    }

    private static byte[] contentOf(String file) throws IOException, RunFailure {
        try (InputStream in = file.equals(STDIN) ? System.in : Files.newInputStream(Path.of(file))) {
            byte[] content = in.readNBytes(MAX_FILE_BYTES + 1);
            if (content.length == 0 && file.equals(STDIN)) {
                throw new RunFailure("stdin is empty; check that the command before the pipe succeeded");
            }
            if (content.length > MAX_FILE_BYTES) {
                throw new RunFailure("the file is past the limit of 16 MiB; split it into several files");
            }
            if (new String(content, ISO_8859_1).lines().anyMatch(line -> line.length() > MAX_LINE_BYTES)) {
                throw new RunFailure("a line is past the limit of 3 MiB");
            }
            return content;
        }
    }

    private void add(Document document) {
        objectCount++;
        if (document.identity().filter(identity -> !identities.add(identity)).isPresent()) {
            problems.add(document.problem(
                    "metadata.name",
                    "an earlier object has the same kind, namespace and name; rename or remove one of them"));
        }
        ResourceKind.named(document.kind())
                .ifPresentOrElse(
                        kind -> add(document, kind),
                        () -> problems.add(document.problem(
                                "kind", "must be one of " + String.join(", ", ResourceKind.allKinds()))));
    }

    private void add(Document document, ResourceKind kind) {
        SchemaValidator.Result schema = SchemaValidator.validate(document, kind);
        problems.addAll(schema.problems());
        if (!schema.validPart().path("spec").isObject()
                || !schema.validPart().path("metadata").isObject()) {
            return;
        }
        CheckedResource<?, ?> object = serialization.convertValue(schema.validPart(), kind.type());
        object.getMetadata().setCreationTimestamp(Instant.EPOCH.toString());
        if (schema.problems().isEmpty() && object.specFault().isEmpty()) {
            manifests.add(new Manifest<>(object, kind, document, List.of()));
            index(object);
            return;
        }
        if (schema.problems().isEmpty()) {
            object.specFault().ifPresent(fault -> problems.add(document.problem(fault.field(), fault.cause())));
        }
        // The deserializer leaves out the whole top-level field of a fault.
        Stream<String> dropped =
                object.specFault().stream().map(fault -> fault.field().replaceFirst("^(spec\\.[^.\\[]+).*", "$1"));
        incomplete.add(new Manifest<>(
                object,
                kind,
                document,
                Stream.concat(dropped, schema.problems().stream().map(LintProblem::field))
                        .toList()));
    }

    private void index(HasMetadata object) {
        byName.computeIfAbsent(object.getMetadata().getName(), _ -> new ArrayList<>())
                .add(object);
        if (object instanceof Station station) {
            stationsByRecipe
                    .computeIfAbsent(station.getSpec().agentDefRef(), _ -> new ArrayList<>())
                    .add(station);
        }
    }

    List<HasMetadata> named(String name) {
        return byName.getOrDefault(name, List.of());
    }

    List<Station> stationsOf(String recipe) {
        return stationsByRecipe.getOrDefault(recipe, List.of());
    }

    /** Includes the objects that could not be read. */
    public int objectCount() {
        return objectCount;
    }

    public List<LintProblem> problems() {
        return List.copyOf(problems);
    }

    public <R extends HasMetadata> List<Manifest<R>> all(Class<R> type) {
        return manifests.stream()
                .flatMap(manifest -> manifest.as(type).stream())
                .toList();
    }

    <R extends HasMetadata> Stream<Manifest<R>> allWithIncomplete(Class<R> type) {
        return Stream.concat(manifests.stream(), incomplete.stream()).flatMap(manifest -> manifest.as(type).stream());
    }

    public Catalog catalog(@Nullable String namespace) {
        return new FileCatalog(this, namespace);
    }
}
