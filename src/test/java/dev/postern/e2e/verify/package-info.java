/** Setup, the verifier, rounds, and the evidence and signatures that a pull request gets. */
package dev.postern.e2e.verify;
