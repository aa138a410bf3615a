package dev.postern.agents.spi;

/** What an agent CLI can do or enforce. A recipe that needs a capability which its CLI lacks is rejected. */
public enum Capability {
    /**
     * It calls a model, takes its prompt on stdin, and prints events. A CLI without this runs the recipe's command with
     * the prompt as an argument, and gets no gateway.
     */
    MODEL_CALLS,
    /** It enforces rules for a part of a tool, such as {@code Bash(git *)}, and not only whole tools. */
    TOOL_RULES,
    /** It enforces {@code shell: false}. */
    FILE_TOOLS_ONLY,
    /** It enforces {@code max_turns} itself. For a CLI without this, the gateway counts the calls. */
    TURN_LIMIT,
    MCP_OVER_SSE,
    /** It loads skills with the tool {@code Skill}. With a CLI without this, the model reads their files. */
    SKILL_TOOL,

    /** It repeats a call for as long as the provider is too busy. For a CLI without this, the gateway repeats it. */
    OVERLOAD_RETRIES
}
