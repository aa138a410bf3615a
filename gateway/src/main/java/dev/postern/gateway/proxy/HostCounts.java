package dev.postern.gateway.proxy;

import dev.postern.common.hosts.Destination;
import dev.postern.protocol.event.Event;
import dev.postern.sinks.EventLog;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Counts the connections to each host, for the run's status. */
public final class HostCounts {
    /** The summary shares a termination message of 4 KiB with the usage. */
    private static final int MAX_CHARS_PER_LIST = 1500;

    private static final int CHARS_BESIDE_HOST = 10;

    private final EventLog log;
    private final Map<String, Long> reached = new TreeMap<>();
    private final Map<String, Long> refused = new TreeMap<>();
    private long unlisted;

    public HostCounts(EventLog log) {
        this.log = log;
    }

    synchronized void reached(Destination destination) {
        count(reached, destination);
    }

    synchronized void refused(Destination destination) {
        count(refused, destination);
    }

    private void count(Map<String, Long> counts, Destination destination) {
        String host = destination.toString();
        if (counts.computeIfPresent(host, (_, count) -> count + 1) != null) {
            return;
        }
        if (Stream.concat(Stream.of(host), counts.keySet().stream())
                        .mapToInt(each -> each.length() + CHARS_BESIDE_HOST)
                        .sum()
                > MAX_CHARS_PER_LIST) {
            unlisted++;
            return;
        }
        counts.put(host, 1L);
        // The log has the hosts even if the gateway is killed.
        log.emit(summary());
    }

    public synchronized Event.Network summary() {
        return new Event.Network(new TreeMap<>(reached), new TreeMap<>(refused), unlisted);
    }
}
