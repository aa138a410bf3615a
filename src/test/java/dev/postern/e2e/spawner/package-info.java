/** End-to-end tests of spawners that work on issues. */
package dev.postern.e2e.spawner;
