/** Reads the instruction files, rules, skills and templates that a model gets, without following any link out of their clone. */
@NullMarked
package dev.postern.supervisor.guidance;

import org.jspecify.annotations.NullMarked;
