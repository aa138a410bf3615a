package dev.postern.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.postern.agents.AgentTargets;
import dev.postern.archive.console.ConsoleTargets;
import dev.postern.common.CommonTargets;
import dev.postern.courier.bundle.BundleTargets;
import dev.postern.courier.commits.CommitTargets;
import dev.postern.courier.policy.PolicyTargets;
import dev.postern.forge.ForgeTargets;
import dev.postern.forge.gitea.GiteaTargets;
import dev.postern.forge.github.GitHubTargets;
import dev.postern.gateway.http.HttpTargets;
import dev.postern.gateway.mcp.McpTargets;
import dev.postern.gateway.model.ModelTargets;
import dev.postern.gateway.proxy.ProxyTargets;
import dev.postern.operator.spawner.issues.IssueTargets;
import dev.postern.planner.resolve.PlannerTargets;
import dev.postern.protocol.ProtocolTargets;
import dev.postern.supervisor.guidance.GuidanceTargets;
import dev.postern.supervisor.output.OutputTargets;
import dev.postern.supervisor.workspace.WorkspaceTargets;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** A method that has {@link Fuzz}. Each class of targets is in the package of its parsers, since many are package-private. */
record FuzzTarget(Method method) {
    /** This is CPU time, so that a busy machine fails no input. */
    static final Duration TIME_LIMIT = Duration.ofSeconds(3);

    private static final List<Class<?>> CLASSES = List.of(
            AgentTargets.class,
            ConsoleTargets.class,
            CommonTargets.class,
            BundleTargets.class,
            CommitTargets.class,
            PolicyTargets.class,
            ForgeTargets.class,
            GitHubTargets.class,
            GiteaTargets.class,
            HttpTargets.class,
            McpTargets.class,
            ModelTargets.class,
            ProxyTargets.class,
            IssueTargets.class,
            PlannerTargets.class,
            ProtocolTargets.class,
            GuidanceTargets.class,
            OutputTargets.class,
            WorkspaceTargets.class);

    static Stream<FuzzTarget> all() {
        return CLASSES.stream()
                .flatMap(type -> Stream.of(type.getDeclaredMethods()))
                .filter(method -> method.isAnnotationPresent(Fuzz.class))
                .map(FuzzTarget::new)
                .sorted(Comparator.comparing(FuzzTarget::toString));
    }

    static FuzzTarget named(String name) {
        return all().filter(target -> target.toString().equals(name))
                .findFirst()
                .orElseThrow();
    }

    Fuzz settings() {
        return method.getAnnotation(Fuzz.class);
    }

    List<byte[]> seeds() {
        return Stream.of(settings().value())
                .map(seed -> seed.getBytes(takes(String.class) ? UTF_8 : ISO_8859_1))
                .toList();
    }

    /** Returns false if the parser refused the input. */
    boolean run(byte[] input) throws Throwable {
        try {
            method.invoke(
                    null,
                    takes(String.class)
                            ? new String(input, UTF_8)
                            : takes(InputStream.class) ? new ByteArrayInputStream(input) : input);
            return true;
        } catch (InvocationTargetException e) {
            if (Stream.of(method.getExceptionTypes()).noneMatch(refusal -> refusal.isInstance(e.getCause()))) {
                throw e.getCause();
            }
            return false;
        }
    }

    private boolean takes(Class<?> type) {
        return method.getParameterTypes()[0] == type;
    }

    /** The name by which {@code TARGETS} selects it: the method's, with a capital letter. */
    @Override
    public String toString() {
        return Character.toUpperCase(method.getName().charAt(0))
                + method.getName().substring(1);
    }
}
