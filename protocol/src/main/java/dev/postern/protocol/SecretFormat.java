package dev.postern.protocol;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The shape of one kind of secret.
 *
 * @param openings what a match can start with: at least two bytes each, which let a search skip most text
 */
public record SecretFormat(String name, List<String> openings, Pattern pattern) {
    /** No pattern matches more, so a stream can be searched in overlapping pieces. */
    public static final int MAX_MATCH = 2048;

    /** Documentation's {@code ghp_xxxx…} is nobody's token. */
    private static final String TOKEN = "(?![xX]{12})[A-Za-z0-9";

    private static final String ALONE = "(?<![A-Za-z0-9+/_-])";

    /** What stands between the lines of a key in a string, a comment or YAML. */
    private static final String QUOTING = "(?:\\\\[rn]|[\\s\"'`+,.\\\\#*/>]){0,80}+";

    /** The header alone is in much ordinary code, so a key's first line of Base64 must follow. */
    private static final String PRIVATE_KEY = "-----BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----"
            + "(?:" + QUOTING + "(?:[A-Z][\\w-]{1,20}: [^\\n\\\\]{0,80}+" + QUOTING + "){0,4}+[A-Za-z0-9+/]{40}"
            + "|\\r?\\n[A-Za-z0-9+/=]{20,39}\\r?\\n)[^-]{0,400}";

    private static final List<SecretFormat> KEYS = List.of(
            of("a private key", "-----BEGIN", PRIVATE_KEY),
            of("a private key", "Private-Lines: ", "Private-Lines: \\d{1,3}\\r?\\n[A-Za-z0-9+/]{40,64}"));

    /** Those that are one word, and so can be masked in a line without harming what is around them. */
    static final List<SecretFormat> TOKENS = List.of(
            of("an age key", "AGE-SECRET", "AGE-SECRET-KEY-1[0-9A-Z]{58}"),
            of(
                    "a GitHub token",
                    "ghp_ gho_ ghu_ ghr_ ghs_",
                    "gh[pour]_" + TOKEN + "]{36,255}|ghs_" + TOKEN + "][\\w.-]{34,1500}\\w"),
            of("a GitHub token", "github_pat_", "github_pat_" + TOKEN + "_]{60,255}"),
            of("a GitLab token", "glpat- gldt- glrt-", "gl(?:pat|dt|rt)-" + TOKEN + "_-]{20,255}"),
            of(
                    "an AWS access key",
                    "AKIA ASIA",
                    ALONE + "A[KS]IA(?![A-Z0-9]{9}EXAMPLE|X{12})[A-Z0-9]{16}(?![A-Za-z0-9+/])"),
            of("an Anthropic key", "sk-ant-", "sk-ant-[a-z]{2,6}\\d\\d-" + TOKEN + "_-]{32,255}"),
            of(
                    "an OpenAI key",
                    "sk-",
                    "sk-(?:proj|svcacct|admin)-" + TOKEN + "_-]{40,255}|sk-[A-Za-z0-9]{20}T3BlbkFJ[A-Za-z0-9]{20}"),
            of("a Google API key", "AIza", ALONE + "AIza" + TOKEN + "_-]{35}(?![A-Za-z0-9+/_-])"),
            of("a Slack token", "xox", "xox[abeprs]-\\d{8,14}-[A-Za-z0-9-]{20,255}"),
            of("a Stripe key", "sk_live_ rk_live_", "[sr]k_live_" + TOKEN + "]{24,255}"),
            of("an npm token", "npm_", "npm_" + TOKEN + "]{36}(?!\\w)"),
            of("a PyPI token", "pypi-Ag", "pypi-AgEIcHlwaS5vcmc[\\w-]{50,1000}"),
            of("a Docker token", "dckr_pat_", "dckr_pat_" + TOKEN + "_-]{27,255}"),
            of("a SendGrid key", "SG.", "SG\\." + TOKEN + "_-]{22}\\.[\\w-]{43}"));

    public static final List<SecretFormat> WELL_KNOWN =
            Stream.concat(KEYS.stream(), TOKENS.stream()).toList();

    private static SecretFormat of(String name, String openings, String pattern) {
        return new SecretFormat(name, List.of(openings.split(" ")), Pattern.compile(pattern));
    }

    /** Searches see bytes as ISO 8859-1, so that any file can be searched. */
    public static SecretFormat exactly(String name, String value) {
        String bytes = new String(value.getBytes(UTF_8), ISO_8859_1);
        return new SecretFormat(
                name,
                List.of(bytes.substring(0, Math.min(bytes.length(), 16))),
                Pattern.compile(bytes.substring(0, Math.min(bytes.length(), MAX_MATCH)), Pattern.LITERAL));
    }
}
