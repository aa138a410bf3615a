/** Validates JSON against a JSON Schema that a user wrote, with bounded work. */
@NullMarked
package dev.postern.common.schema;

import org.jspecify.annotations.NullMarked;
