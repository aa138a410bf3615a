package dev.postern.common.net;

import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.Security;

/** The settings of the JDK's networking that it reads only once, before its first connection. */
public final class JdkNetworking {
    private JdkNetworking() {}

    /** Call this first in each program. */
    public static void configure() {
        // A name that could not be looked up would otherwise fail for ten seconds, which outlasts some retries.
        Security.setProperty("networkaddress.cache.negative.ttl", "0");
        // The JDK tries only one address of a server, and prefers IPv4 even in a pod that has none.
        System.setProperty("java.net.preferIPv6Addresses", Boolean.toString(lacksIpv4Routes()));
        // A proxy would otherwise not be sent its password.
        System.setProperty("jdk.http.auth.tunneling.disabledSchemes", "");
    }

    private static boolean lacksIpv4Routes() {
        try {
            return Files.readAllLines(Path.of("/proc/net/route")).size() <= 1;
        } catch (IOException _) {
            return false;
        }
    }

    /** Every pod has this address. In one without IPv4 routes, the JDK's own choice would be {@code ::1}. */
    public static InetAddress loopback() {
        return InetAddress.ofLiteral("127.0.0.1");
    }
}
