package dev.postern.protocol.message;

import java.net.URI;

/**
 * From init to the courier: the delivered repository as it was cloned.
 *
 * @param url where the repository was found, which differs from the recipe's after a rename
 * @param branch the one to push, which is not the plan's if init had to choose another name
 */
public record Checkout(URI url, String branch, String start, String baseTip) {}
