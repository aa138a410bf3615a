package dev.postern.planner.field;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URI;
import java.security.GeneralSecurityException;
import java.util.HexFormat;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/**
 * Lets run pods reach the archive. A token is derived from the run and the container, so a launch that is repeated gives the same plan.
 *
 * @param key known to the operator's process alone. The archive is told only the hash of each token.
 */
public record ArchiveGrant(URI url, String key) {
    private static final String ALGORITHM = "HmacSHA256";

    public String token(String runUid, String purpose) {
        try {
            Mac mac = Mac.getInstance(ALGORITHM);
            mac.init(new SecretKeySpec(key.getBytes(UTF_8), ALGORITHM));
            return HexFormat.of().formatHex(mac.doFinal((runUid + "/" + purpose).getBytes(UTF_8)));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public String toString() {
        return url.toString();
    }
}
