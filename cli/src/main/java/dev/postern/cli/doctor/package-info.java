/** The checks that {@code kubectl agent doctor} runs. */
@NullMarked
package dev.postern.cli.doctor;

import org.jspecify.annotations.NullMarked;
