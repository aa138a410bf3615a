/** End-to-end tests of what a release contains: the chart, the plugin, the manual and the upgrade. */
package dev.postern.e2e.release;
