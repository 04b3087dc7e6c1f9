package faultline.agent.probe;

/** Counters that are made between tests, so that a test which measures its thread's allocations sees none of ours. */
final class SpareCounters {
    /** Enough for a method of 1,024 blocks. One with more is too large for the JIT compiler. */
    private static final int SIZE_CLASSES = 11;
    private static final int MOST_PER_SIZE = 256;
    private static final int MOST_BLOCKS_PER_SIZE = 1 << SIZE_CLASSES - 1;
    /** By size class: a list, linked through {@link Counters#earlier}, and its length. */
    private static final Counters[] SPARES = new Counters[SIZE_CLASSES];
    private static final int[] COUNTS = new int[SIZE_CLASSES];

    private SpareCounters() {
    }

    static synchronized void refill() {
        for (int size = 0; size < SIZE_CLASSES; size++) {
            for (; COUNTS[size] < Math.min(MOST_PER_SIZE, MOST_BLOCKS_PER_SIZE >> size); COUNTS[size]++) {
                Counters spare = new Counters(size);
                spare.earlier = SPARES[size];
                SPARES[size] = spare;
            }
        }
    }

    /** Allocates only when the spares of that size have run out. */
    static synchronized Counters take(int sizeClass) {
        Counters spare = sizeClass < SIZE_CLASSES ? SPARES[sizeClass] : null;
        if (spare == null) {
            return new Counters(sizeClass);
        }
        SPARES[sizeClass] = spare.earlier;
        COUNTS[sizeClass]--;
        return spare;
    }
}
