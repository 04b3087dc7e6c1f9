package faultline.agent.probe;

import java.util.Arrays;

/** Numbers the instrumented methods of this JVM. */
public final class Methods {
    private static volatile int[] blocks = new int[1024];
    private static volatile int[] firstBlocks = new int[1024];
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
            firstBlocks = Arrays.copyOf(firstBlocks, 2 * count);
            blocks = Arrays.copyOf(blocks, 2 * count);
        }
        return first;
    }

    /** For test code. {@code testClass} names the method's class if that holds tests, and is null otherwise. */
    public static synchronized void defineTest(int method, int blockCount, String testClass) {
        testClasses[method] = testClass;
        blocks[method] = blockCount;
    }

    /** For production code. Returns the method's place in {@link MainThread}, the same each time. */
    public static synchronized int define(int method, int blockCount) {
        if (blocks[method] == 0) {
            firstBlocks[method] = blockCount == 0 ? MainThread.NO_ROOM : MainThread.reserve(method, blockCount);
            blocks[method] = blockCount;
        }
        return firstBlocks[method];
    }

    static int firstBlock(int method) {
        return firstBlocks[method];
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
