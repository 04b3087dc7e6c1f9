package faultline.agent.probe;

import java.util.Arrays;

/** Numbers the instrumented methods of this JVM, and gives their blocks consecutive places in the {@link Slab}s. */
public final class Methods {
    /** In place of a first place: the method counts in {@link Counters} on every thread. */
    public static final int NO_ROOM = -1;

    /** The method that each place belongs to. */
    private static final int[] BY_PLACE = new int[Slab.PLACES];
    private static volatile int placesUsed;
    /** This array and the next two are by method number. */
    private static volatile int[] blocks = new int[1024];
    private static volatile int[] firstPlaces = new int[1024];
    private static volatile String[] testClasses = new String[1024];
    private static volatile int count;

    private Methods() {
    }

    /** Sets aside consecutive numbers and returns the first. */
    public static synchronized int reserve(int methods) {
        int first = count;
        int needed = first + methods;
        if (needed > blocks.length) {
            // Every open scope has a table of this length too, so it grows by little.
            int capacity = needed + needed / 4;
            testClasses = Arrays.copyOf(testClasses, capacity);
            firstPlaces = Arrays.copyOf(firstPlaces, capacity);
            blocks = Arrays.copyOf(blocks, capacity);
        }
        count = needed;
        return first;
    }

    /** For test code. {@code testClass} names the method's class if that holds tests, and is null otherwise. */
    public static synchronized void defineTest(int method, int blockCount, String testClass) {
        testClasses[method] = testClass;
        blocks[method] = blockCount;
    }

    /** For production code. Returns the place of the method's first block, the same each time. */
    public static synchronized int define(int method, int blockCount) {
        if (blocks[method] == 0) {
            firstPlaces[method] = blockCount == 0 ? NO_ROOM : place(method, blockCount);
            blocks[method] = blockCount;
        }
        return firstPlaces[method];
    }

    private static int place(int method, int blockCount) {
        int first = placesUsed;
        if (first + blockCount > Slab.PLACES) {
            return NO_ROOM;
        }
        Arrays.fill(BY_PLACE, first, first + blockCount, method);
        placesUsed = first + blockCount;
        return first;
    }

    static int placesUsed() {
        return placesUsed;
    }

    static int at(int place) {
        return BY_PLACE[place];
    }

    static int firstPlace(int method) {
        return firstPlaces[method];
    }

    static int blocks(int method) {
        return blocks[method];
    }

    static String testClass(int method) {
        return testClasses[method];
    }

    static int count() {
        return count;
    }

    static int capacity() {
        return blocks.length;
    }
}
