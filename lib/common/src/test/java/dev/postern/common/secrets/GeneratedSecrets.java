package dev.postern.common.secrets;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.util.Base64;
import java.util.List;
import java.util.Random;
import java.util.zip.CRC32;

/** Makes up secrets as their vendors do, so that no file here holds one. */
final class GeneratedSecrets {
    private static final String BASE62 = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
    private static final String BASE32 = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567";

    private final Random random;

    GeneratedSecrets(long seed) {
        random = new Random(seed);
    }

    /** One token of each layout. */
    List<String> tokens() {
        return List.of(
                "AGE-SECRET-KEY-1" + of("QPZRY9X8GF2TVDW0S3JN54KHCE6MUA7L", 58),
                checksummed("ghp_"),
                checksummed("gho_"),
                checksummed("ghu_"),
                checksummed("ghs_"),
                "ghp_" + base62(36),
                "ghr_" + base62(76),
                "ghs_" + digits(7) + "_eyJ" + base64Url(33) + ".eyJ" + base64Url(380) + "." + base64Url(86),
                "ghs_" + (base62(100) + ".").repeat(5) + base62(11),
                "github_pat_11" + base62(20) + "_" + base62(59),
                "glpat-" + base64Url(20),
                "glpat-" + base64Url(40) + ".01." + of("0123456789abcdefghijklmnopqrstuvwxyz", 9),
                "gldt-" + base64Url(20),
                "glrt-t1_" + base64Url(20),
                "AKIA" + of(BASE32, 16),
                "ASIA" + of(BASE32.substring(16), 1) + of(BASE32, 15),
                "sk-ant-api03-" + base64Url(93) + "AA",
                "sk-ant-oat01-" + base64Url(93) + "AA",
                "sk-ant-admin01-" + base64Url(93) + "AA",
                "sk-" + base62(20) + "T3BlbkFJ" + base62(20),
                "sk-proj-" + base64Url(74) + "T3BlbkFJ" + base64Url(74),
                "sk-svcacct-" + base64Url(74) + "T3BlbkFJ" + base64Url(74),
                "sk-admin-" + base64Url(58) + "T3BlbkFJ" + base64Url(58),
                "AIzaSy" + base64Url(33),
                "xoxb-" + digits(13) + "-" + digits(13) + "-" + base62(24),
                "xoxp-" + digits(12) + "-" + digits(12) + "-" + digits(13) + "-" + of("0123456789abcdef", 32),
                "xoxe-1-" + base62(146),
                "sk_live_" + base62(24),
                "rk_live_51" + base62(97),
                checksummed("npm_"),
                "pypi-AgEIcHlwaS5vcmc" + base64Url(60) + "AAAAAAAA" + base64Url(90),
                "dckr_pat_" + base64Url(27),
                "SG." + base64Url(22) + "." + base64Url(43));
    }

    String checksummed(String prefix) {
        String body = base62(30);
        CRC32 crc = new CRC32();
        crc.update(body.getBytes(UTF_8));
        StringBuilder checksum = new StringBuilder();
        for (long rest = crc.getValue(); checksum.length() < 6; rest /= 62) {
            checksum.insert(0, BASE62.charAt((int) (rest % 62)));
        }
        return prefix + body + checksum;
    }

    /** The lines of a key's Base64. */
    List<String> keyLines(int bytes) {
        byte[] key = new byte[bytes];
        random.nextBytes(key);
        return Base64.getMimeEncoder(64, new byte[] {'\n'})
                .encodeToString(key)
                .lines()
                .toList();
    }

    static String pem(String label, List<String> lines, String between) {
        return "-----BEGIN " + label + "-----" + between + String.join(between, lines) + between + "-----END " + label
                + "-----";
    }

    String base62(int length) {
        return of(BASE62, length);
    }

    private String base64Url(int length) {
        return of(BASE62 + "-_", length);
    }

    private String digits(int length) {
        return of("0123456789", length);
    }

    private String of(String alphabet, int length) {
        return random.ints(length, 0, alphabet.length())
                .mapToObj(index -> alphabet.substring(index, index + 1))
                .collect(joining());
    }
}
