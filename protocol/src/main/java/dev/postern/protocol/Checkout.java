package dev.postern.protocol;

import java.net.URI;
import org.jspecify.annotations.Nullable;

/**
 * From init to the courier: the delivered repository as it was cloned.
 *
 * @param url where the repository was found, which differs from the recipe's after a rename
 * @param baseTip null if the repository is a fork without the base branch
 */
public record Checkout(URI url, String start, @Nullable String baseTip) {}
