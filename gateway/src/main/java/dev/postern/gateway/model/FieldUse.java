package dev.postern.gateway.model;

/** What a field of a request asks of the provider. */
enum FieldUse {
    /** It asks for nothing by itself, so its children are checked. */
    ORDINARY,
    /** It is the agent's own data, whose children may have any name. */
    DATA,
    /** It is a file or other bytes in Base64, whose size says little about its tokens. */
    BASE64,

    MODEL,

    /** It selects a tier of service, which may cost more. */
    TIER,
    /** The provider fetches this URL, unless it is a {@code data:} URL. */
    URL,
    /** The provider searches the web. */
    SEARCH,
    /** The provider calls a server that the agent chooses. */
    FETCH,
    /** It is not inference, or it uses work or stored data whose tokens the reply does not show. */
    REFUSED
}
