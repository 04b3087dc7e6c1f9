package faultline.agent.probe;

import faultline.agent.hotspot.ForceInline;

/**
 * The probes of classes that load once tests have left the main thread. They favour every thread with a {@link Lane}.
 *
 * <p>The lanes' slabs lie in one array, which the JVM allocates only if this class is used.
 */
public final class Workers {
    private static final long[] SLOTS = new long[Lanes.MOST * Slab.SLOTS];
    private static final boolean[] TOUCHED = new boolean[Lanes.MOST * Slab.PAGES];

    private Workers() {
    }

    /** Here, so that the slabs exist before any probe needs them. */
    static Lane newLane(int index) {
        return new Lane(index, Thread.currentThread());
    }

    /** What this thread's probes count in, or null if that is {@link Counters}. */
    @ForceInline
    public static Object lane() {
        Thread thread = Thread.currentThread();
        Lane lane = Lanes.withIdOf(thread);
        if (lane != null && lane.counting == thread) {
            return lane;
        }
        return MainThread.isCurrent() ? MainThread.LANE : null;
    }

    /** Inlined only where it is hot, as {@link MainThread#hit} is. */
    public static void hit(Object laneOrCounters, int place) {
        if (laneOrCounters.getClass() == Lane.class) {
            Slab.hit(SLOTS, TOUCHED, start((Lane) laneOrCounters) + (char) place, ++((Lane) laneOrCounters).time);
        } else {
            Probes.hit((Counters) laneOrCounters, place);
        }
    }

    @ForceInline
    public static void hitInLoop(Object laneOrCounters, int place) {
        if (laneOrCounters.getClass() == Lane.class) {
            Slab.hit(SLOTS, TOUCHED, start((Lane) laneOrCounters) + (char) place, ++((Lane) laneOrCounters).time);
        } else {
            Probes.hit((Counters) laneOrCounters, place);
        }
    }

    /** The mask changes nothing, but proves to the JIT compiler that every place is in bounds. */
    @ForceInline
    private static int start(Lane lane) {
        return (lane.index & Lanes.MOST - 1) * Slab.PLACES;
    }

    @ForceInline
    public static Object resume(Object laneOrCounters) {
        return laneOrCounters.getClass() == Lane.class ? laneOrCounters : Probes.resume((Counters) laneOrCounters);
    }

    static void moveCountsTo(Lane lane, Scope scope) {
        Slab.move(SLOTS, TOUCHED, lane.index, scope);
    }
}
