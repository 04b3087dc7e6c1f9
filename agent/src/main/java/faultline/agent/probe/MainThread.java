package faultline.agent.probe;

/**
 * The counters of the main thread, where most suites do all their work.
 *
 * <p>They lie at constant addresses, so a compiled probe needs no look-up, bounds check or call. They move into a scope
 * whenever the thread turns to another. Other threads, and methods that find no room here, use {@link Counters}.
 */
public final class MainThread {
    public static final int NO_ROOM = -1;
    static final Thread THREAD = Thread.currentThread();
    static final Clock CLOCK = new Clock();

    private static final int BLOCKS = 1 << 16;
    private static final int PAGE_BITS = 5;
    private static final long[] COUNTS = new long[BLOCKS];
    private static final long[] FIRST = new long[BLOCKS];
    private static final long[] LAST = new long[BLOCKS];
    private static final int[] METHODS = new int[BLOCKS];
    /** Which pages hold a count, so that moving them touches no others. */
    private static final boolean[] TOUCHED = new boolean[BLOCKS >> PAGE_BITS];
    private static volatile int used;

    private MainThread() {
    }

    static boolean isCurrent() {
        return Thread.currentThread() == THREAD;
    }

    /** The place of the method's first block, or {@link #NO_ROOM}. */
    static synchronized int reserve(int method, int blocks) {
        int first = used;
        if (first + blocks > BLOCKS) {
            return NO_ROOM;
        }
        for (int block = first; block < first + blocks; block++) {
            METHODS[block] = method;
        }
        used = first + blocks;
        return first;
    }

    /** Calls nothing, since a call in a hot loop keeps the JIT compiler from holding anything in registers. */
    static void hit(int block) {
        long now = ++CLOCK.time;
        LAST[block] = now;
        if (COUNTS[block]++ == 0) {
            FIRST[block] = now;
            TOUCHED[block >> PAGE_BITS] = true;
        }
    }

    static synchronized void moveCountsTo(Scope scope) {
        int pages = (used + (1 << PAGE_BITS) - 1) >> PAGE_BITS;
        for (int page = 0; page < pages; page++) {
            if (TOUCHED[page]) {
                TOUCHED[page] = false;
                movePage(page, scope);
            }
        }
    }

    private static void movePage(int page, Scope scope) {
        Counters counters = null;
        for (int block = page << PAGE_BITS; block < (page + 1) << PAGE_BITS; block++) {
            if (COUNTS[block] != 0) {
                if (counters == null || counters.method != METHODS[block]) {
                    counters = scope.counters(METHODS[block]);
                }
                counters.add(block - counters.firstBlock, COUNTS[block], FIRST[block], LAST[block]);
                COUNTS[block] = 0;
            }
        }
    }
}
