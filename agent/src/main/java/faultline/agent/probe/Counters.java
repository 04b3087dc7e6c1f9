package faultline.agent.probe;

/** What one method did in one scope. Instrumented code keeps it in a local variable. */
public final class Counters {
    /** Each block has a count, and the times of its first and last execution. */
    public static final int SLOTS_PER_BLOCK = 3;
    static final int FIRST = 1;
    static final int LAST = 2;

    final Scope scope;
    final int method;
    final long[] slots;
    /** The method that the scope entered before this one. */
    final Counters earlier;
    /** Set once the counts are in the recording: a frame that still holds them must fetch new ones. */
    boolean written;

    Counters(Scope scope, int method, int blocks, Counters earlier) {
        this.scope = scope;
        this.method = method;
        this.slots = new long[blocks * SLOTS_PER_BLOCK];
        this.earlier = earlier;
    }
}
