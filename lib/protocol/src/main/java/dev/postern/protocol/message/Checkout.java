package dev.postern.protocol.message;

import java.net.URI;

/**
 * The repository to deliver to, as init cloned it. Init writes this for the courier.
 *
 * @param url where the repository was found, which differs from the recipe's after a rename
 * @param branch the branch to push, which differs from the plan's if init had to choose another name
 * @param start the commit that the agent starts from
 * @param baseTip the tip of the base branch
 */
public record Checkout(URI url, String branch, String start, String baseTip) {}
