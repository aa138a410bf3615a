package dev.postern.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.common.net.ControlChannel;
import dev.postern.common.text.Json;
import dev.postern.kit.Server;
import dev.postern.protocol.message.GatewayMessage;
import dev.postern.protocol.message.GatewayReply;
import dev.postern.protocol.plan.GatewayPlan;
import dev.postern.protocol.plan.PodPaths;
import dev.postern.sinks.EventLog;
import java.io.ByteArrayOutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

@Timeout(30)
class GatewayStartTest {
    @TempDir
    private Path root;

    static Stream<Object> anythingButHello() {
        return Stream.of(new GatewayMessage.Goodbye(), Map.of("costUsd", 1.5));
    }

    @ParameterizedTest
    @MethodSource("anythingButHello")
    void withoutAHelloItEndsCleanlyAndReportsNoUsage(Object message) throws Exception {
        PodPaths paths = new PodPaths(root);
        int port = Server.freePort();
        Files.createDirectories(paths.plans());
        Files.writeString(paths.plan(), Json.write(new GatewayPlan(null, null, List.of(), port)));
        ByteArrayOutputStream log = new ByteArrayOutputStream();
        FutureTask<Void> gateway = new FutureTask<>(() -> {
            new Gateway(paths, new EventLog(log), Map.of()).run();
            return null;
        });
        Thread.ofPlatform().daemon().start(gateway);

        try (ControlChannel channel = ControlChannel.connect(port, () -> false)) {
            channel.send(message);
            gateway.get();

            assertThat(channel.receive(GatewayReply.class)).isEmpty();
        }
        assertThat(log.size()).isZero();
    }
}
