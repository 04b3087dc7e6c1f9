package faultline.agent.probe;

import faultline.agent.hotspot.ForceInline;

/** The slabs of the threads that run tests beside the main one. The JVM allocates them only if there are any. */
final class Workers {
    private static final long[] SLOTS = new long[Lanes.MOST_WORKERS * Slab.SLOTS];
    private static final boolean[] TOUCHED = new boolean[Lanes.MOST_WORKERS * Slab.PAGES];

    private Workers() {
    }

    /** Calling this initialises the class, so the slabs exist before any probe needs them. */
    static Lane newLane(int index) {
        return new Lane(index, Thread.currentThread());
    }

    @ForceInline
    static void hit(Lane lane, int place) {
        // The mask changes nothing, but proves to the JIT compiler that the place is in bounds.
        Slab.hit(SLOTS, TOUCHED, (lane.index & Lanes.MOST_WORKERS - 1) * Slab.PLACES + place, ++lane.time);
    }

    static void moveCounts(Lane lane) {
        Slab.move(SLOTS, TOUCHED, lane.index, lane.scope);
    }
}
