package dev.postern.protocol;

import java.net.URI;

/**
 * From init to the courier: the delivered repository as it was cloned.
 *
 * @param url where the repository was found, which differs from the recipe's after a rename
 */
public record Checkout(URI url, String start, String baseTip) {}
