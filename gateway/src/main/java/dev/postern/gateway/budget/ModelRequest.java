package dev.postern.gateway.budget;

/**
 * What the budget needs to know of a request.
 *
 * @param priceFactor how many times the usual price the requested tier costs
 * @param likelyTokens the probable size of the prompt, in which a file in Base64 counts for little
 */
public record ModelRequest(String model, double priceFactor, long bytes, long likelyTokens) {}
