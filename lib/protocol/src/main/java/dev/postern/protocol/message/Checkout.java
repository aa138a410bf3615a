package dev.postern.protocol.message;

import dev.postern.protocol.plan.Branches;
import java.net.URI;

/**
 * The repository to deliver to, as init cloned it. Init writes this for the courier.
 *
 * @param url where the repository was found, which differs from the recipe's after a rename
 * @param branches they differ from the plan's if init had to choose another name, or has looked up the default branch
 * @param start the commit that the agent starts from
 * @param baseTip the tip of the base branch
 */
public record Checkout(URI url, Branches branches, String start, String baseTip) {
    public String branch() {
        return branches.head();
    }
}
