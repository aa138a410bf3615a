package dev.postern.protocol.plan;

/** The identity on the agent's commits. */
public record Author(String name, String email) {
    public static final Author DEFAULT = new Author("Postern", "postern@noreply.invalid");
}
