package faultline.agent.probe;

import faultline.agent.hotspot.ForceInline;

/** Gives the threads that run tests a {@link Lane} each, as far as they go round. {@link Scopes} holds the lock. */
final class Lanes {
    /** How many workers, the threads that run tests beside the main one, can have a lane. A power of two, or 0. */
    static final int MOST_WORKERS = mostWorkers();
    private static final int IDS = 1 << 10;
    /** By the low bits of the owner's id. Of two live threads that agree in those, the later gets no lane. */
    private static final Lane[] BY_ID = new Lane[IDS];
    private static final Lane[] ALL = new Lane[1 + MOST_WORKERS];
    private static int count = 1;
    /** The class of the workers. A thread of another could have a {@code getId} with probes in it. */
    private static Class<?> workerClass;

    static {
        ALL[0] = MainThread.LANE;
    }

    private Lanes() {
    }

    /** At least two for each processor, but within a thirty-second of the heap, which is the tests' own. */
    private static int mostWorkers() {
        long wanted = Math.max(8, 4 * Runtime.getRuntime().availableProcessors());
        long affordable = Runtime.getRuntime().maxMemory() / 32 / Slab.SLOTS / Long.BYTES;
        return Integer.highestOneBit((int) Math.min(wanted, affordable));
    }

    /** The lane filed under the thread's id, or null. It may be another thread's, so callers check its owner. */
    @ForceInline
    static Lane withIdOf(Thread thread) {
        return thread.getClass() == workerClass ? BY_ID[slot(thread)] : null;
    }

    @ForceInline
    private static int slot(Thread thread) {
        return (int) thread.getId() & IDS - 1;
    }

    /** This thread's lane, or null. */
    static Lane current() {
        Thread thread = Thread.currentThread();
        Lane lane = MainThread.isCurrent() ? MainThread.LANE : withIdOf(thread);
        return lane != null && lane.owner == thread ? lane : null;
    }

    /** For a thread other than the main one that begins to run tests. */
    static void request() {
        Thread thread = Thread.currentThread();
        if (workerClass == null && inheritsId(thread.getClass())) {
            workerClass = thread.getClass();
        }
        Lane taken = withIdOf(thread);
        if (thread.getClass() != workerClass || taken != null && taken.owner.isAlive()) {
            return;
        }
        Lane lane = vacantLane();
        if (lane != null) {
            lane.owner = thread;
            BY_ID[slot(thread)] = lane;
        }
    }

    private static boolean inheritsId(Class<?> type) {
        try {
            return type.getMethod("getId").getDeclaringClass() == Thread.class;
        } catch (NoSuchMethodException | LinkageError | SecurityException unknown) {
            return false;
        }
    }

    /** The lane of a worker that has ended, or a new one, or null if all are taken. */
    private static Lane vacantLane() {
        for (int index = 1; index < count; index++) {
            if (!ALL[index].owner.isAlive()) {
                BY_ID[slot(ALL[index].owner)] = null;
                return ALL[index];
            }
        }
        if (count == ALL.length) {
            return null;
        }
        ALL[count] = Workers.newLane(count - 1);
        return ALL[count++];
    }

    /** Credits what the lane counts from now on to {@code next}. */
    static void switchTo(Lane lane, Scope next) {
        if (next != lane.scope && lane.scope != null) {
            moveCounts(lane);
        }
        lane.scope = next;
        lane.counting = next.clock == lane ? lane.owner : null;
    }

    /** Brings the scope's counters up to date. */
    static void moveCountsTo(Scope scope) {
        for (int index = 0; index < count; index++) {
            if (ALL[index].scope == scope) {
                moveCounts(ALL[index]);
            }
        }
    }

    private static void moveCounts(Lane lane) {
        if (lane == MainThread.LANE) {
            MainThread.moveCounts();
        } else {
            Workers.moveCounts(lane);
        }
    }
}
