package dev.postern.planner.run;

import dev.postern.protocol.plan.Author;
import dev.postern.protocol.plan.Policy;
import java.net.URI;
import java.time.Duration;

/**
 * The part of delivery that is the same for every run of a recipe.
 *
 * @param apiUrl the API of the forge that has the first repository
 * @param commitChanges whether the supervisor commits what the agent leaves uncommitted
 */
public record DeliverySettings(URI apiUrl, Policy policy, Author author, boolean commitChanges, Duration timeout) {}
