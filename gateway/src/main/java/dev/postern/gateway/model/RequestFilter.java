package dev.postern.gateway.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import dev.postern.common.text.Text;
import dev.postern.gateway.budget.ModelRequest;
import dev.postern.gateway.budget.RunBudget;
import dev.postern.protocol.model.ModelPlan;
import java.io.CharConversionException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Refuses every request except inference on the run's models, with the tools that the recipe allows. */
record RequestFilter(Provider provider, Pattern ownModels, Pattern helperModels, ModelPlan.WebAccess web) {
    /** About what a large image costs. */
    private static final long MAX_TOKENS_PER_FILE = 2000;

    private static final String DATA_URL = "\"data:";

    /**
     * @param model null if the body names it
     * @param billed false for a call that only counts tokens
     */
    record Target(String text, @Nullable String model, boolean billed) {}

    Target target(String method, String text) throws RequestRefused {
        Matcher target = provider.targets().matcher(text);
        if (!method.equals("POST") || !target.matches()) {
            throw RequestRefused.forbidden(
                    quoted(method + " " + text.replaceFirst("\\?.*", "")) + " is not an inference call");
        }
        String model = target.namedGroups().containsKey("model") ? target.group("model") : null;
        if (model != null) {
            checkModel(model);
        }
        return new Target(text, model, target.group("free") == null);
    }

    boolean isOwnModel(String model) {
        return ownModels.matcher(model).matches();
    }

    ModelRequest check(Target target, FileChannel body) throws RequestRefused, IOException {
        Inspection inspection = new Inspection(target.model(), body);
        try (JsonParser parser = JsonFieldWalker.JSON.createParser(Channels.newInputStream(body.position(0)))) {
            if (parser.nextToken() != JsonToken.START_OBJECT) {
                throw new RequestRefused(400, "the request is not a JSON object");
            }
            JsonFieldWalker.walk(parser, "", inspection::checkField);
            if (parser.nextToken() != null) {
                throw new RequestRefused(400, "the request is more than one JSON object");
            }
        } catch (JsonProcessingException | CharConversionException _) {
            // The parser's message would quote the prompt.
            throw new RequestRefused(400, "the request is not valid JSON");
        }
        return inspection.result();
    }

    /** The walk through one request. */
    private final class Inspection {
        private final FileChannel body;
        private final Set<Double> priceFactors = new HashSet<>();
        private @Nullable String model;

        /** Where the Base64 value that is being skipped began, or -1. */
        private long base64Start = -1;

        private long excessBytes;

        Inspection(@Nullable String model, FileChannel body) {
            this.model = model;
            this.body = body;
        }

        /** Returns whether the field's children must be checked too. */
        boolean checkField(String path, JsonParser value) throws RequestRefused, IOException {
            long offset = value.currentTokenLocation().getByteOffset();
            endBase64At(offset);
            FieldUse use = provider.classify(path, value);
            boolean isInline = use == FieldUse.BASE64 || (use == FieldUse.URL && isDataUrl(value, body));
            base64Start = isInline ? offset : -1;
            switch (use) {
                case MODEL -> noteModel(path, value.getText());
                case TIER ->
                    priceFactors.add(provider.priceFactor(value.getText().toLowerCase(Locale.ROOT)));
                case SEARCH -> {
                    if (web == ModelPlan.WebAccess.NONE) {
                        throw RequestRefused.forbidden(
                                describe(path, value)
                                        + " makes the provider search the web: to permit this, list WebSearch in the recipe's allowed_tools");
                    }
                }
                case FETCH, URL -> {
                    if (web != ModelPlan.WebAccess.ALL && !isInline) {
                        throw RequestRefused.forbidden(
                                describe(path, value)
                                        + " makes the provider call another server: to permit this, list WebFetch in the recipe's allowed_tools");
                    }
                }
                case REFUSED ->
                    throw RequestRefused.forbidden(
                            describe(path, value) + " asks the provider for more than inference");
                case ORDINARY, DATA, BASE64 -> {}
            }
            return use != FieldUse.DATA;
        }

        /** A request that names a cheap model and an expensive one could be priced by the one and answered by the other. */
        private void noteModel(String path, String id) throws RequestRefused {
            checkModel(id);
            if (path.equals(".model")) {
                if (model != null && !model.equals(id)) {
                    throw new RequestRefused(400, "the request names more than one model");
                }
                model = id;
            }
        }

        private void endBase64At(long offset) {
            if (base64Start >= 0) {
                excessBytes += Math.max(0, offset - base64Start - MAX_TOKENS_PER_FILE * RunBudget.BYTES_PER_TOKEN);
            }
        }

        ModelRequest result() throws RequestRefused, IOException {
            if (model == null) {
                throw new RequestRefused(400, "the request names no model");
            }
            endBase64At(body.size());
            return new ModelRequest(
                    model,
                    priceFactors.stream().reduce(1.0, (one, other) -> one * other),
                    body.size(),
                    (body.size() - excessBytes) / RunBudget.BYTES_PER_TOKEN);
        }
    }

    private void checkModel(String model) throws RequestRefused {
        if (!isOwnModel(model) && !helperModels.matcher(model).matches()) {
            throw RequestRefused.forbidden(
                    "the model " + quoted(model) + " is not allowed: a run may call only its own model");
        }
    }

    /** Looks in the file, since the parser would read a whole image into memory. */
    private static boolean isDataUrl(JsonParser value, FileChannel body) throws IOException {
        ByteBuffer prefix = ByteBuffer.allocate(DATA_URL.length());
        long offset = value.currentTokenLocation().getByteOffset();
        return offset > 0 && body.read(prefix, offset) > 0 && new String(prefix.array(), UTF_8).equals(DATA_URL);
    }

    private static String describe(String path, JsonParser value) throws IOException {
        return "the field " + quoted(path.substring(1) + (path.endsWith(".type") ? ": " + value.getText() : ""));
    }

    private static String quoted(String untrusted) {
        return "'" + Text.truncate(Text.singleLine(untrusted), 80) + "'";
    }
}
