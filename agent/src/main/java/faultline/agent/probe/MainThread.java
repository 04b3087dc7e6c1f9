package faultline.agent.probe;

import faultline.agent.hotspot.ForceInline;

/** The probes of classes that load while tests run on the main thread, as most suites' do. They favour that thread. */
public final class MainThread {
    private static final Thread THREAD = Thread.currentThread();
    static final Lane LANE = new Lane(0, THREAD);
    private static final long[] SLOTS = new long[Slab.SLOTS];
    private static final boolean[] TOUCHED = new boolean[Slab.PAGES];

    private MainThread() {
    }

    @ForceInline
    public static boolean isCurrent() {
        return Thread.currentThread() == THREAD;
    }

    /**
     * {@code counters} is null on the main thread. At over 35 bytes, this is inlined only where it is hot, which spares
     * the JIT compilers much work in a short run.
     */
    public static void hit(Counters counters, int place) {
        if (counters == null) {
            Slab.hit(SLOTS, TOUCHED, (char) place, ++LANE.time);
        } else {
            Probes.hit(counters, place);
        }
    }

    /** The same, where a call would cost most. */
    @ForceInline
    public static void hitInLoop(Counters counters, int place) {
        if (counters == null) {
            Slab.hit(SLOTS, TOUCHED, (char) place, ++LANE.time);
        } else {
            Probes.hit(counters, place);
        }
    }

    @ForceInline
    public static Counters resume(Counters counters) {
        return counters == null ? null : Probes.resume(counters);
    }

    static void moveCountsTo(Scope scope) {
        Slab.move(SLOTS, TOUCHED, 0, scope);
    }
}
