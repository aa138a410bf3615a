package dev.postern.planner.container;

import java.util.List;
import java.util.Optional;

/** The one list of a run's containers. The names below are for logic that is particular to one of them. */
public final class RunContainers {
    public static final String INIT = InitContainer.NAME;
    public static final String GATEWAY = GatewayContainer.NAME;
    public static final String AGENT = AgentContainer.NAME;
    public static final String VERIFIER = VerifierContainer.NAME;
    public static final String COURIER = CourierContainer.NAME;

    private static final List<RunContainer> ALL = List.of(
            new InitContainer(),
            new GatewayContainer(),
            new AgentContainer(),
            new VerifierContainer(),
            new CourierContainer());

    private RunContainers() {}

    /** In the order in which a run's work passes through them. */
    public static List<RunContainer> all() {
        return ALL;
    }

    /** Returns empty for one of the Station's own containers. */
    public static Optional<RunContainer> named(String name) {
        return ALL.stream().filter(container -> container.name().equals(name)).findFirst();
    }

    public static boolean hasRole(String name, RunContainer.Role role) {
        return named(name).filter(container -> container.role() == role).isPresent();
    }
}
