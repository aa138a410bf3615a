package dev.postern.crds;

/** Names that the resources share. */
public final class Api {
    public static final String GROUP = "agents.re-cinq.com";
    public static final String VERSION = "v1beta1";

    /** The Secret whose keys recipes refer to. */
    public static final String SECRET = "agent-secrets";

    /** What a key of a Secret may be. */
    public static final String SECRET_KEY = "^[-_a-zA-Z0-9][-._a-zA-Z0-9]{0,252}$";

    public static final String VARIABLE_NAME = "^[-._a-zA-Z][-._a-zA-Z0-9]*$";

    public static final String OBJECT_NAME = "^[a-z0-9]([-.a-z0-9]{0,251}[a-z0-9])?$";

    private Api() {}
}
