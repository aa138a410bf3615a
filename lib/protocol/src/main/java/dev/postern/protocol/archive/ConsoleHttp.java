package dev.postern.protocol.archive;

/** What the kubectl plugin, as the console's local proxy, and the archive tell each other. */
public enum ConsoleHttp {
    /** The API server's proxy rewrites the links in HTML, so a request with this header gets plain bytes, and their real type in the same header. */
    CONTENT_TYPE("X-Postern-Content-Type"),
    /** The URL-encoded result of the user's last action, for the next page to show. */
    NOTICE("X-Postern-Notice"),
    /** The same for an action that has failed. */
    ERROR("X-Postern-Error");

    private final String header;

    ConsoleHttp(String header) {
        this.header = header;
    }

    public String header() {
        return header;
    }
}
