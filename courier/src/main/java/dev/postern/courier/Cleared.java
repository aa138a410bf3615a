package dev.postern.courier;

import dev.postern.forge.Proposal;
import dev.postern.protocol.Change;

/** Work that has passed the gate: the only thing that the publisher takes. */
record Cleared(Change change, Proposal proposal, boolean touchesWorkflows) {}
