package dev.postern.common.secrets;

import dev.postern.common.RunFailure;
import dev.postern.common.text.Text;

/** The text of an OpenSSH private key, as far as it can be judged without an SSH library. */
public final class SigningKeyText {
    /** The start of OpenSSH's own format in Base64, up to the name of its cipher, if that is "none". */
    private static final String WITHOUT_PASSPHRASE = "b3BlbnNzaC1rZXktdjEAAAAABG5vbmU";

    private SigningKeyText() {}

    /** Returns the text without what an editor or a paste may have added. */
    public static String clean(String key, String saved) throws RunFailure {
        String text = Text.visible(saved).strip().replaceAll("(?m)^[ \t]+|[ \t]+$", "") + "\n";
        if (!text.matches("(?s)-----BEGIN (OPENSSH|RSA) PRIVATE KEY-----.*")) {
            throw unusable(key, "is not an OpenSSH private key");
        }
        if (text.contains("BEGIN RSA") ? text.contains(",ENCRYPTED") : !text.contains(WITHOUT_PASSPHRASE)) {
            throw unusable(key, "has a passphrase");
        }
        return text;
    }

    public static RunFailure unusable(String key, String why) {
        return new RunFailure("the signing key " + key + " of agent-secrets " + why
                + ": store a key that `ssh-keygen -t ed25519 -N ''` has made");
    }
}
