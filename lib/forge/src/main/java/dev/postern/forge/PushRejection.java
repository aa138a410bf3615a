package dev.postern.forge;

/** Why a forge rejected a push, as far as that decides what to try next. */
public enum PushRejection {
    FINAL,

    /** The forge had a fault of its own. */
    TRANSIENT,

    /** The credential may not change workflows. A branch also counts as changing one that has since changed on the base. */
    WORKFLOWS_FORBIDDEN,

    /** The forge ran out of time to find out whether the push changes a workflow. */
    WORKFLOWS_UNDECIDED
}
