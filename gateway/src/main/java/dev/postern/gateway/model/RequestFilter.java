package dev.postern.gateway.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import dev.postern.common.text.Text;
import java.io.CharConversionException;
import java.io.IOException;
import java.net.URI;
import java.net.URL;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Refuses every request except inference on the run's models, with the tools that the recipe allows. */
record RequestFilter(Provider provider, Pattern allowedModels, boolean allowsWeb) {
    private static final String DATA_URL = "\"data:";

    /** @param billed false for a call that only counts tokens */
    record Target(String text, boolean namesModel, boolean billed) {}

    Target target(String method, URI uri) throws RequestRefused {
        String text = uri.toString();
        Matcher target = provider.targets().matcher(text);
        if (!method.equals("POST") || !target.matches()) {
            throw RequestRefused.forbidden(quoted(method + " " + uri.getRawPath()) + " is not an inference call");
        }
        boolean namesModel = target.namedGroups().containsKey("model");
        if (namesModel) {
            checkModel(target.group("model"));
        }
        return new Target(text, namesModel, target.group("free") == null);
    }

    void check(Target target, FileChannel body) throws RequestRefused, IOException {
        AtomicBoolean hasModel = new AtomicBoolean(target.namesModel());
        try (JsonParser parser = JsonFieldWalker.JSON.createParser(Channels.newInputStream(body.position(0)))) {
            if (parser.nextToken() != JsonToken.START_OBJECT) {
                throw new RequestRefused(400, "the request is not a JSON object");
            }
            JsonFieldWalker.walk(parser, "", (path, value) -> {
                hasModel.compareAndSet(false, path.equals(".model"));
                return checkField(path, value, body);
            });
            if (parser.nextToken() != null) {
                throw new RequestRefused(400, "the request is more than one JSON object");
            }
        } catch (JsonProcessingException | CharConversionException _) {
            // The parser's message would quote the prompt.
            throw new RequestRefused(400, "the request is not valid JSON");
        }
        if (!hasModel.get()) {
            throw new RequestRefused(400, "the request names no model");
        }
    }

    /** Returns whether the field's children must be checked too. */
    private boolean checkField(String path, JsonParser value, FileChannel body) throws RequestRefused, IOException {
        FieldUse use = provider.classify(path, value);
        switch (use) {
            case MODEL -> checkModel(value.getText());
            case WEB, URL -> {
                if (!allowsWeb && !(use == FieldUse.URL && isDataUrl(value, body))) {
                    throw RequestRefused.forbidden(
                            describe(path, value)
                                    + " makes the provider access the web: to permit this, allow WebSearch or WebFetch in the recipe");
                }
            }
            case REFUSED ->
                throw RequestRefused.forbidden(describe(path, value) + " asks the provider for more than inference");
            case ORDINARY, DATA -> {}
        }
        return use != FieldUse.DATA;
    }

    private void checkModel(String model) throws RequestRefused {
        if (!allowedModels.matcher(model).matches()) {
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
