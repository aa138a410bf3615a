/** End-to-end tests of how commits become a pull request, or are kept. */
package dev.postern.e2e.delivery;
