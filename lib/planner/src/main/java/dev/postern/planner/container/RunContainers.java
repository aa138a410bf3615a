package dev.postern.planner.container;

/** The containers of a run. */
public final class RunContainers {
    public static final String INIT = "init";
    public static final String GATEWAY = "gateway";
    public static final String AGENT = "agent";
    public static final String COURIER = "courier";

    private RunContainers() {}
}
