package dev.postern.agents.spi;

/**
 * Why a CLI cannot run a recipe.
 *
 * @param field the recipe's field to change
 */
public record SettingProblem(Kind kind, String field, String message) {
    public enum Kind {
        UNENFORCEABLE,
        MISSING_COMMAND
    }

    public static SettingProblem unenforceable(String field, String message) {
        return new SettingProblem(Kind.UNENFORCEABLE, field, message);
    }
}
