package dev.postern.courier;

import dev.postern.forge.Proposal;
import dev.postern.protocol.Change;

/**
 * Work that has passed the gate: the only thing that the publisher takes.
 *
 * @param omissions the part of the body that names what the pull request lacks; empty if it lacks nothing
 */
record Cleared(Change change, Proposal proposal, String omissions, boolean touchesWorkflows) {}
