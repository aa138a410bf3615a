package dev.postern.planner.run;

import java.util.List;
import java.util.Set;

/**
 * The recipe's and the Station's variables, divided between the agent's container and the gateway's.
 *
 * @param withheld the variables that the supervisor removes from its container's environment, since the image and
 *     {@code envFrom} can set them without the operator seeing it
 * @param modelKeys where the keys are stored that the agent must not get
 */
public record RunEnvironment(Variables agent, Variables gateway, List<String> withheld, Set<SecretKey> modelKeys) {}
