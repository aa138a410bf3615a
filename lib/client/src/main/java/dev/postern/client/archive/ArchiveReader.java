package dev.postern.client.archive;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.postern.common.text.Json;
import dev.postern.crds.Api;
import dev.postern.protocol.archive.ArchiveStatus;
import dev.postern.protocol.archive.CostRow;
import dev.postern.protocol.archive.RunFilter;
import dev.postern.protocol.archive.RunPage;
import dev.postern.protocol.archive.RunRecord;
import dev.postern.protocol.archive.RunSummary;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.Enumeration;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.LongStream;

/** The records of one namespace. Each method throws {@link Unavailable} if the archive cannot be asked. */
public record ArchiveReader(Transport transport) {
    /** The Kubernetes client holds each answer in memory, so a large part is fetched in pieces of this size. */
    private static final int PART_BYTES_AT_ONCE = 4 << 20;

    /** Sends a GET, and returns empty if the archive has no such record. */
    public interface Transport {
        Optional<byte[]> get(String path, Map<String, String> query);
    }

    /** The archive cannot be asked. The message tells the user why, and what to do. */
    public static class Unavailable extends RuntimeException {
        public Unavailable(String message) {
            super(message);
        }
    }

    /** The user lacks a permission. */
    public static final class Denied extends Unavailable {
        public Denied(String message) {
            super(message);
        }
    }

    public static String encode(Map<String, String> query) {
        return query.entrySet().stream()
                .map(entry -> entry.getKey() + "=" + URLEncoder.encode(entry.getValue(), UTF_8))
                .collect(joining("&", "?", ""));
    }

    /** Returns the run with this uid, or else the newest with this name. */
    public Optional<RunRecord> find(String nameOrUid) {
        return nameOrUid.matches(Api.OBJECT_NAME)
                ? read("/runs/" + nameOrUid, Map.of(), RunRecord.class)
                : Optional.empty();
    }

    /** Returns the newest first. */
    public List<RunSummary> list(RunFilter filter, int limit) {
        List<RunSummary> runs = new ArrayList<>();
        Map<String, String> query = queryOf(filter);
        while (runs.size() < limit) {
            query.put("limit", Integer.toString(limit - runs.size()));
            RunPage page = require("/runs", query, RunPage.class);
            runs.addAll(page.runs());
            if (page.next() == null) {
                break;
            }
            query.put("after", page.next());
        }
        return runs;
    }

    public List<CostRow> costs(RunFilter filter, CostRow.Grouping grouping) {
        Map<String, String> query = queryOf(filter);
        query.put("by", grouping.name());
        return List.of(require("/costs", query, CostRow[].class));
    }

    public ArchiveStatus status() {
        return require("/status", Map.of(), ArchiveStatus.class);
    }

    /** The content is fetched as it is read. */
    @SuppressWarnings("JdkObsolete") // SequenceInputStream takes nothing else.
    public InputStream open(RunRecord run, RunRecord.Part part) {
        String path = "/runs/" + run.summary().uid() + "/parts/" + part.name();
        Iterator<InputStream> pieces = LongStream.iterate(
                        0, offset -> offset < part.bytes(), offset -> offset + PART_BYTES_AT_ONCE)
                .mapToObj(offset -> fetch(path, offset, Math.min(PART_BYTES_AT_ONCE, part.bytes() - offset)))
                .iterator();
        return new SequenceInputStream(new Enumeration<>() {
            @Override
            public boolean hasMoreElements() {
                return pieces.hasNext();
            }

            @Override
            public InputStream nextElement() {
                return pieces.next();
            }
        });
    }

    private InputStream fetch(String path, long offset, long bytes) {
        Map<String, String> range = Map.of("offset", Long.toString(offset), "limit", Long.toString(bytes));
        return new ByteArrayInputStream(transport
                .get(path, range)
                .orElseThrow(
                        () -> new Unavailable("the archive's retention has just removed this part of the record")));
    }

    private static Map<String, String> queryOf(RunFilter filter) {
        Map<String, String> query = new TreeMap<>();
        Json.MAPPER.valueToTree(filter).forEachEntry((name, value) -> query.put(name, value.asText()));
        return query;
    }

    private <T> T require(String path, Map<String, String> query, Class<T> type) {
        return read(path, query, type)
                .orElseThrow(() -> new Unavailable(
                        "the archive does not know this request. Use the plugin of the installed version"));
    }

    private <T> Optional<T> read(String path, Map<String, String> query, Class<T> type) {
        return transport
                .get(path, query)
                .map(body -> Json.parse(new String(body, UTF_8), type)
                        .orElseThrow(() -> new Unavailable(
                                "the archive's answer cannot be read. Use the plugin of the installed version")));
    }
}
