/** The archive and the budgets. */
package dev.postern.e2e.archive;
