package dev.postern.common;

import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.common.hosts.Destination;
import dev.postern.common.net.Urls;
import dev.postern.common.schema.ResultSchema;
import dev.postern.common.secrets.SecretFormat;
import dev.postern.common.secrets.SecretMasker;
import dev.postern.common.secrets.SecretScanner;
import dev.postern.common.text.ForgeTextEscaper;
import dev.postern.common.text.Json;
import dev.postern.common.text.StreamTail;
import dev.postern.fuzz.Fuzz;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

public final class CommonTargets {
    // These are made up, and are written in parts so that a scanner does not report this file.
    private static final String TOKENS = "a=ghp" + "_Zq8Lm2Xv9Rt4Kp7Wn3Yb6Hd1Fs5Gj0Ce8UaT sk" + "-ant-api03-Zq8 AKIA"
            + "Q3ZL7M2XV5RT4KP6 eyJa.eyJb.c\n";
    private static final String PRIVATE_KEY = "-----BEGIN PRIVATE"
            + " KEY-----\nZqxLmwXvkRtjKpqWnzYbvHdxFsqGjkCezUaTZqxLmwXvkRtj\nZq==\n-----END PRIVATE KEY-----\n";
    private static final SecretScanner SCANNER = new SecretScanner(SecretFormat.WELL_KNOWN);
    private static final String SCHEMA = """
            {"type": "object", "additionalProperties": {"$ref": "#"}, "properties": {
              "text": {"type": "string", "pattern": "^(a+)+$"},
              "number": {"multipleOf": 0.1, "maximum": 100},
              "choice": {"enum": [1, "a", {}]},
              "list": {"uniqueItems": true, "items": {"anyOf": [{"type": "integer"}, {"$ref": "#"}]}}}}""";

    private CommonTargets() {}

    @Fuzz({TOKENS, PRIVATE_KEY})
    public static void secretScanner(byte[] input) throws IOException {
        List<SecretScanner.Finding> streamed = new ArrayList<>();
        SCANNER.find(new ByteArrayInputStream(input), streamed::add);
        assertThat(streamed).isEqualTo(SCANNER.find(input));
    }

    @Fuzz({TOKENS, PRIVATE_KEY})
    public static void secretRedaction(byte[] input) {
        assertThat(SCANNER.find(SCANNER.redact(input))).isEmpty();
    }

    @Fuzz({TOKENS, PRIVATE_KEY, "a pass\"word1 pass\\\"word1"})
    public static void secretMasker(String input) {
        SecretMasker masker = new SecretMasker();
        masker.add("pass\"word1");
        assertThat(masker.applyToWholeText(input)).doesNotContain("pass\"word1", "pass\\\"word1");
    }

    @Fuzz(
            value = {"Fixes #1 @me GH-2 <b> &amp; [a](https://u@www.é.com/pull/3) ![b] ```\n<!-- postern _a_ $x$"},
            maxBytes = 256 << 10)
    public static void forgeTextEscaper(String input) {
        assertThat(ForgeTextEscaper.escapeMarkdown(input)).doesNotContainPattern("#\\d|]\\(|<\\w");
        String block = ForgeTextEscaper.codeBlock(input, 5000);
        assertThat(block).hasSizeLessThanOrEqualTo(5000);
        assertThat(block.substring(3, block.length() - 4)).doesNotContain("```");
    }

    @Fuzz({"Example.com.:8080", "bücher.example", "192.0.2.1", "[2001:db8::1]:443", "[::ffff:192.0.2.1]"})
    public static void destination(String input) {
        Destination.parse(input, Destination.HTTPS_PORT)
                .ifPresent(parsed -> assertThat(Destination.parse(parsed.toString(), Destination.HTTPS_PORT))
                        .contains(parsed));
    }

    @Fuzz("""
            {"text":"aa","number":1.5e1,"choice":1,"list":[1,2,{},{"a":{}}],"b":{"c":{}}}""")
    public static void resultSchema(String input) throws RunFailure {
        ResultSchema.of(Json.parseTree(SCHEMA)).check(Json.parseTree(input));
    }

    @Fuzz("/runs/a?b=c#d")
    public static void localPath(String input) {
        assertThat(Urls.localPathOrRoot(input))
                .startsWith("/")
                .doesNotStartWith("//")
                .doesNotContainPattern("[\\\\\\s]");
    }

    @Fuzz("one\ntwo é\r\nthree and some more\n")
    public static void streamTail(String input) {
        String tail = StreamTail.of(input, 20);
        assertThat(input).endsWith(tail);
        assertThat(tail).hasSizeLessThanOrEqualTo(20);
    }
}
