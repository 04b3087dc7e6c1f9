package faultline.agent.probe;

/** Orders executions. It counts steps in its high bits, and the blocks run in the current step in its low ones. */
class Clock {
    private static final int TICK_BITS = 34;
    private static final long TICKS = (1L << TICK_BITS) - 1;

    long time;

    /** Begins a new step, unless no production code has run in this one. */
    void step() {
        time = (time + TICKS) & ~TICKS;
    }
}
