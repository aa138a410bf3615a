/** The benchmarks of {@code make bench}, and their measuring tools. */
package dev.postern.e2e.bench;
