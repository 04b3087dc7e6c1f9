package faultline.agent.probe;

import java.util.Arrays;

/** Numbers the instrumented methods of this JVM. */
public final class Methods {
    public static final int NO_ROOM = -1;

    private static final int[] BY_PLACE = new int[Slab.PLACES];
    private static volatile int placesUsed;
    private static volatile int[] blocks = new int[1024];
    private static volatile int[] firstPlaces = new int[1024];
    private static volatile String[] testClasses = new String[1024];
    private static int count;

    private Methods() {
    }

    /** Sets aside consecutive numbers and returns the first. */
    public static synchronized int reserve(int methods) {
        int first = count;
        count += methods;
        if (count > blocks.length) {
            testClasses = Arrays.copyOf(testClasses, 2 * count);
            firstPlaces = Arrays.copyOf(firstPlaces, 2 * count);
            blocks = Arrays.copyOf(blocks, 2 * count);
        }
        return first;
    }

    /** For test code. {@code testClass} names the method's class if that holds tests, and is null otherwise. */
    public static synchronized void defineTest(int method, int blockCount, String testClass) {
        testClasses[method] = testClass;
        blocks[method] = blockCount;
    }

    /** For production code. Returns the method's place in a {@link Slab}, the same each time. */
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

    static int capacity() {
        return blocks.length;
    }
}
