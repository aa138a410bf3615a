package dev.postern.forge;

import dev.postern.forge.http.Retries;
import java.time.Instant;

/**
 * What someone wrote in a comment or a review.
 *
 * @param author empty if the forge names none
 * @param bot whether the forge marks the author as a program
 * @param edited whether someone else may have changed the text, which may take a request to find out
 */
public record Remark(String author, boolean bot, Instant at, String body, Retries.Step<Boolean> edited) {}
