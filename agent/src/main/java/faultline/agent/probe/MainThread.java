package faultline.agent.probe;

import faultline.agent.hotspot.ForceInline;

/** The slab of the main thread, where most suites do all their work. */
public final class MainThread {
    private static final Thread THREAD = Thread.currentThread();
    static final Lane LANE = new Lane(0, THREAD);
    static final long[] SLOTS = new long[Slab.SLOTS];
    static final boolean[] TOUCHED = new boolean[Slab.PAGES];

    private MainThread() {
    }

    @ForceInline
    public static boolean isCurrent() {
        return Thread.currentThread() == THREAD;
    }

    static void moveCounts() {
        Slab.move(SLOTS, TOUCHED, 0, LANE.scope);
    }
}
