package dev.postern.planner.resolve;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.postern.common.text.Text;
import dev.postern.crds.Reason;
import dev.postern.crds.agent.InputFile;
import dev.postern.planner.problem.ListEntry;
import dev.postern.planner.problem.Problems;
import dev.postern.planner.problem.Rejection;
import dev.postern.planner.request.RunRequest;
import dev.postern.planner.run.ResolvedInputs;
import dev.postern.planner.run.ResolvedRecipe;
import dev.postern.protocol.plan.InputPlan;
import dev.postern.protocol.plan.PodPaths;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads an Agent's {@code files}, and the attachments of its issue. */
public final class InputResolver {
    /** In Base64 and with a prompt, this still fits into the plan Secret. */
    public static final int MAX_CONTENT_BYTES = 640 << 10;

    private static final int MAX_PATH_BYTES = 200;

    /** An agent CLI may read settings from a folder whose name starts with a dot. */
    private static final Pattern PATH = Pattern.compile("([^./][^/]*/)*(?!\\.\\.?$)[^/]+");

    private static final Pattern BASE64 = Pattern.compile("[A-Za-z0-9+/]*+={0,2}");

    private final List<InputPlan.File> files = new ArrayList<>();
    private final Map<String, String> contents = new TreeMap<>();
    private long bytes;

    private InputResolver() {}

    static ResolvedInputs resolve(RunRequest request, ResolvedRecipe recipe, Problems problems) {
        if (request.redelivery() != null) {
            return new ResolvedInputs(InputPlan.NONE, Map.of());
        }
        InputResolver resolver = new InputResolver();
        for (ListEntry<InputFile> file : ListEntry.of("files", request.spec().files())) {
            problems.attempt(() -> resolver.resolve(file.field(), file.value())).ifPresent(resolver.files::add);
        }
        if (resolver.bytes > MAX_CONTENT_BYTES) {
            problems.add(
                    Reason.LIMIT_EXCEEDED,
                    "files",
                    "the content of files is " + Text.pastLimit(MAX_CONTENT_BYTES, "bytes")
                            + ": put the larger files into ConfigMaps");
        }
        InputPlan plan = new InputPlan(
                List.copyOf(resolver.files),
                request.issueContext().attachments().stream()
                        .limit(InputPlan.MAX_ATTACHMENTS)
                        .map(attachment ->
                                new InputPlan.Attachment(attachment.id(), attachment.issue(), attachment.comment()))
                        .toList());
        if (!plan.equals(InputPlan.NONE)
                && recipe.repos().stream()
                        .map(repo -> PodPaths.POD.workspace().resolve(repo.path()))
                        .anyMatch(clone -> clone.startsWith(PodPaths.POD.inputs())
                                || PodPaths.POD.inputs().startsWith(clone))) {
            problems.add(
                    Reason.INVALID_FILE,
                    "files",
                    "input files go to " + PodPaths.POD.inputs()
                            + ", where the recipe clones a repo: give that repo another path");
        }
        return new ResolvedInputs(plan, resolver.contents);
    }

    private InputPlan.File resolve(String field, InputFile file) throws Rejection {
        checkPath(field + ".path", file.path());
        if (file.content() == null && file.configMap() != null && file.key() != null) {
            return new InputPlan.File(file.path(), file.configMap(), file.key());
        }
        if (file.content() == null || file.configMap() != null || file.key() != null) {
            throw new Rejection(
                    Reason.INVALID_FILE,
                    field,
                    "the file " + file.path() + " needs either content, or both configMap and key");
        }
        // The base64 command wraps its lines.
        String base64 = file.content().replaceAll("\\s", "");
        if (base64.length() % 4 != 0 || !BASE64.matcher(base64).matches()) {
            throw new Rejection(
                    Reason.INVALID_FILE,
                    field + ".content",
                    "the content of " + file.path() + " is not Base64: encode it, for example with the base64 command");
        }
        bytes += Base64.getDecoder().decode(base64).length;
        String key = "input-" + contents.size();
        contents.put(key, base64);
        return new InputPlan.File(file.path(), null, key);
    }

    private void checkPath(String field, String path) throws Rejection {
        if (path.getBytes(UTF_8).length > MAX_PATH_BYTES
                || !Text.singleLine(Text.visible(path)).equals(path)
                || !PATH.matcher(path).matches()) {
            throw new Rejection(
                    Reason.INVALID_FILE,
                    field,
                    "the path " + Text.singleLine(path) + " must be relative, have at most " + MAX_PATH_BYTES
                            + " bytes and no invisible characters, and name no folder that starts with a dot");
        }
        Optional<String> taken = Stream.concat(
                        Stream.of(InputPlan.ATTACHMENTS), files.stream().map(InputPlan.File::path))
                .filter(other -> (path + "/").startsWith(other + "/") || other.startsWith(path + "/"))
                .findFirst();
        if (taken.isPresent()) {
            throw new Rejection(
                    Reason.INVALID_FILE,
                    field,
                    "the path " + path + " collides with "
                            + (taken.get().equals(InputPlan.ATTACHMENTS)
                                    ? "the folder that is reserved for an issue's attachments"
                                    : "the earlier file " + taken.get())
                            + ": choose another path");
        }
    }
}
