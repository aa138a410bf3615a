/** The database. Every statement here runs unchanged on SQLite and on PostgreSQL. */
@NullMarked
package dev.postern.archive.store;

import org.jspecify.annotations.NullMarked;
