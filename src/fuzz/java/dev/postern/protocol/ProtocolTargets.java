package dev.postern.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.fuzz.Fuzz;
import dev.postern.protocol.archive.StoredWork;
import dev.postern.protocol.event.Event;
import dev.postern.protocol.event.KeptFile;
import dev.postern.protocol.model.ModelPrice;
import dev.postern.protocol.plan.AgentBranch;
import dev.postern.protocol.remote.RepoName;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.RecordComponent;
import java.net.URI;
import java.util.Collection;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.junit.platform.commons.support.ReflectionSupport;

public final class ProtocolTargets {
    public static final String STEPS = """
            {"kind":"lifecycle","phase":"init","status":"running","tool":"git"}
            {"kind":"check","round":1,"name":"a","status":"failed"}
            {"kind":"round","round":2,"reason":"a"}
            {"kind":"file","event":"a","path":"b","reason":"missing"}
            """;
    private static final String RESULTS = """
            {"kind":"usage","inputTokens":1,"unpricedModels":["a"]}
            {"kind":"network","reached":{"a":1},"refused":{}}
            {"kind":"report","summary":"a","reply":{"answers":{"1":"b"}}}
            {"kind":"delivery","status":"held","change":{"branch":"a","commit":"b"},"checks":[{"name":"a"}]}
            """;
    private static final String KEPT_WORK = """
            {"kind":"chunk","file":"summary","index":0,"sha256":"ca978112ca1bbdcafac231b39a23dc4da786eff8147c4e72b9807785afee48bb","data":"YQ=="}
            {"kind":"kept","work":{"commit":"a","others":[{"name":"b"}]}}
            """;

    private ProtocolTargets() {}

    @Fuzz({STEPS, RESULTS, KEPT_WORK})
    public static void events(String input) {
        Event.all(input, Event.class).forEach(ProtocolTargets::assertNoMissingField);
    }

    @Fuzz(KEPT_WORK)
    public static void keptFile(String input) {
        KeptFile.SUMMARY.readFrom(input);
        KeptFile.lastCopyIn(input);
    }

    @Fuzz("{\"description\":{\"commit\":\"a\",\"others\":[{\"name\":\"b\"}]},\"summary\":\"c\"}\nPACK")
    public static void storedWork(InputStream input) throws IOException {
        StoredWork.readLine(input).ifPresent(ProtocolTargets::assertNoMissingField);
    }

    @Fuzz({"router/M-4.6-20260101", "m-4-6-2026-01-01"})
    public static void modelPrice(String input) {
        ModelPrice.find(Map.of("m-4-6", new ModelPrice(1, 2, null, null, null)), input);
    }

    @Fuzz({"agents_2/issue-7_13", "agent/a/b"})
    public static void agentBranch(String input) {
        AgentBranch.parse(input).ifPresent(branch -> assertThat(branch.name()).isEqualTo(input));
    }

    @Fuzz("acme/a.b/app-1")
    public static void repoName(String input) {
        RepoName.parse(input).ifPresent(name -> {
            assertThat(name).hasToString(input);
            assertThat(URI.create("/" + name).normalize().getRawPath()).isEqualTo("/" + input);
        });
    }

    /** Only a component with {@link Nullable} may be null, since NullAway lets the code rely on that. */
    private static void assertNoMissingField(Object value) {
        if (value instanceof Record) {
            for (RecordComponent component : value.getClass().getRecordComponents()) {
                Object field = ReflectionSupport.invokeMethod(component.getAccessor(), value);
                if (field == null && !component.getAnnotatedType().isAnnotationPresent(Nullable.class)) {
                    throw new AssertionError(value + " lacks " + component.getName());
                }
                assertNoMissingField(field);
            }
        } else if (value instanceof Map<?, ?> map) {
            assertNoMissingField(map.values());
        } else if (value instanceof Collection<?> elements) {
            for (Object element : elements) {
                assertNoMissingField(Objects.requireNonNull(element));
            }
        }
    }
}
