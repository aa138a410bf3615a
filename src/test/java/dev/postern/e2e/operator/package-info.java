/** End-to-end tests of the operator: queues, failure reasons, and recovery from faults. */
package dev.postern.e2e.operator;
