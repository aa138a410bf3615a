package dev.postern.common.hosts;

import dev.postern.common.RunFailure;
import java.util.Optional;

/** One entry of {@code network.allow}. Its text is the entry in its one spelling. */
public sealed interface HostRule {
    boolean matches(Destination destination);

    /** Returns one destination that it matches. */
    Destination sample();

    record AnyHttps() implements HostRule {
        @Override
        public boolean matches(Destination destination) {
            return destination.port() == Destination.HTTPS_PORT;
        }

        @Override
        public Destination sample() {
            return new Destination("example.com", Destination.HTTPS_PORT);
        }

        @Override
        public String toString() {
            return "*";
        }
    }

    /** It matches subdomains at any depth, but not the domain itself. */
    record Subdomains(Destination domain) implements HostRule {
        @Override
        public boolean matches(Destination destination) {
            return destination.port() == domain.port() && destination.host().endsWith("." + domain.host());
        }

        @Override
        public Destination sample() {
            return new Destination("www." + domain.host(), domain.port());
        }

        @Override
        public String toString() {
            return "*." + domain;
        }
    }

    record Exact(Destination allowed) implements HostRule {
        @Override
        public boolean matches(Destination destination) {
            return destination.equals(allowed);
        }

        @Override
        public Destination sample() {
            return allowed;
        }

        @Override
        public String toString() {
            return allowed.toString();
        }
    }

    /** @throws RunFailure with what is wrong, as the end of a sentence that starts with the entry */
    static HostRule parse(String entry) throws RunFailure {
        String text = entry.strip();
        if (text.equals("*")) {
            return new AnyHttps();
        }
        boolean hasWildcard = text.startsWith("*.");
        Destination destination = Destination.parse(hasWildcard ? text.substring(2) : text, Destination.HTTPS_PORT)
                .filter(found -> !hasWildcard || found.address().isEmpty())
                .orElseThrow(() -> new RunFailure("is not a host: " + adviceFor(text)));
        if (destination.address().isPresent() && !text.matches(".*:\\d+")) {
            throw new RunFailure("is an address without a port: write it as " + destination);
        }
        return hasWildcard ? new Subdomains(destination) : new Exact(destination);
    }

    private static String adviceFor(String text) {
        if (text.startsWith("*:")) {
            return "* stands for port 443 alone, so name each host for another port";
        }
        if (text.matches("\\.[\\w.-]+")) {
            return "for its subdomains, write *" + text;
        }
        if (text.matches("[^/]+/([^/].*)?")) {
            return "an entry is one host, and can have neither a path nor a range";
        }
        return Optional.of(text)
                .filter(url -> url.matches("(?i)https?://.+"))
                .flatMap(url ->
                        Destination.parse(url.split("/+")[1], url.matches("(?i)https.*") ? Destination.HTTPS_PORT : 80))
                .map(host -> "write " + host + ", without a scheme or a path")
                .orElse("write a name, name:port, *.domain, address:port, group:NAME or *");
    }
}
