/** The copy of the Helm chart that is built into the plugin. */
@NullMarked
package dev.postern.cli.chart;

import org.jspecify.annotations.NullMarked;
