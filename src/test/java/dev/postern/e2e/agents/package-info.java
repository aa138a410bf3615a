/** End-to-end tests of the agent container: the agent CLIs, the gateway, Station images and output. */
package dev.postern.e2e.agents;
