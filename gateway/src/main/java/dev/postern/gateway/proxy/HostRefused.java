package dev.postern.gateway.proxy;

import dev.postern.common.hosts.Destination;

/** The proxy will not connect to a host. The message is for the agent. */
final class HostRefused extends Exception {
    HostRefused(Destination destination, String why) {
        super(destination + " " + why, null, false, false);
    }
}
