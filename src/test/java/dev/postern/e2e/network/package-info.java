/** What an agent can and cannot reach outside its pod. */
package dev.postern.e2e.network;
