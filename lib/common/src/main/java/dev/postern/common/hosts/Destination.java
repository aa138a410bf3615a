package dev.postern.common.hosts;

import static java.util.Objects.requireNonNullElse;

import java.net.IDN;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.URI;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A host and a port, in their one spelling.
 *
 * @param host a name in lower-case ASCII without a final dot, an IPv4 address, or an IPv6 address in brackets
 */
public record Destination(String host, int port) {
    public static final int HTTPS_PORT = 443;

    private static final int MAX_TEXT_CHARS = 300;
    private static final int MAX_NAME_CHARS = 253;
    private static final Pattern HOST_AND_PORT =
            Pattern.compile("(?<host>\\[[\\p{XDigit}:.]+]|[^:\\[\\]]+)(:(?<port>\\d{1,5}))?");
    private static final Pattern IPV4 = Pattern.compile("((0|[1-9]\\d{0,2})\\.){3}(0|[1-9]\\d{0,2})");

    /** Resolvers take a name that ends in a number for an address, such as {@code 127.1} or {@code 0x7f000001}. */
    private static final Pattern NAME =
            Pattern.compile("([a-z\\d_-]{1,63}\\.)*(?!(\\d+|0x\\p{XDigit}*)$)[a-z\\d_-]{1,63}");

    /** Returns empty for any other text than {@code HOST} or {@code HOST:PORT}, and for an unusual spelling of an IPv4 address. */
    public static Optional<Destination> parse(String text, int defaultPort) {
        Matcher parts = HOST_AND_PORT.matcher(text);
        if (text.length() > MAX_TEXT_CHARS || !parts.matches()) {
            return Optional.empty();
        }
        int port = parts.group("port") == null ? defaultPort : Integer.parseInt(parts.group("port"));
        return normalize(parts.group("host"))
                .filter(_ -> port > 0 && port <= 0xffff)
                .map(host -> new Destination(host, port));
    }

    public static Optional<Destination> of(URI url) {
        return parse(
                requireNonNullElse(url.getRawAuthority(), "").replaceFirst(".*@", ""),
                "http".equalsIgnoreCase(url.getScheme()) ? 80 : HTTPS_PORT);
    }

    private static Optional<String> normalize(String host) {
        try {
            String ascii = host.startsWith("[")
                    ? host
                    : IDN.toASCII(host).toLowerCase(Locale.ROOT).replaceFirst("\\.$", "");
            if (host.startsWith("[") || IPV4.matcher(ascii).matches()) {
                InetAddress address = InetAddress.ofLiteral(ascii);
                return Optional.of(
                        address instanceof Inet6Address
                                ? "[" + address.getHostAddress() + "]"
                                : address.getHostAddress());
            }
            return Optional.of(ascii)
                    .filter(name -> name.length() <= MAX_NAME_CHARS
                            && NAME.matcher(name).matches());
        } catch (IllegalArgumentException _) {
            return Optional.empty();
        }
    }

    /** Returns empty if the host is a name. */
    public Optional<InetAddress> address() {
        return Optional.of(host)
                .filter(text -> text.startsWith("[") || IPV4.matcher(text).matches())
                .map(InetAddress::ofLiteral);
    }

    /** Returns the entry of {@code network.allow} that allows exactly this. */
    @Override
    public String toString() {
        return port == HTTPS_PORT && address().isEmpty() ? host : host + ":" + port;
    }
}
