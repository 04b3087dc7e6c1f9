package faultline.agent.probe;

/** How a scope ended. The recording stores the ordinal. */
public enum Outcome {
    PASSED,
    FAILED,
    SKIPPED,
    /** Failed, and the framework is about to run it again. */
    RETRIED
}
