/** Calls the recipe's remote MCP servers for the agent, with their credentials. */
@NullMarked
package dev.postern.gateway.mcp;

import org.jspecify.annotations.NullMarked;
