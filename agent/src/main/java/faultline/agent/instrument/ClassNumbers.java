package faultline.agent.instrument;

/**
 * Remembers the number of each described class's first method, so that a class which many loaders define is described
 * once. It keeps a 64-bit hash of each class in a flat table: a map of names would take megabytes of the tests' heap.
 */
final class ClassNumbers {
    static final int UNKNOWN = -1;
    private static final long FNV_OFFSET = 0xCBF29CE484222325L;
    private static final long FNV_PRIME = 0x100000001B3L;

    /** 0 marks a free slot. */
    private long[] keys = new long[256];
    private int[] numbers = new int[256];
    private int count;

    /** The FNV-1a hash of a class file's path and content. It is never 0. */
    static long key(String path, byte[] bytes) {
        long hash = FNV_OFFSET;
        for (int index = 0; index < path.length(); index++) {
            hash = (hash ^ path.charAt(index)) * FNV_PRIME;
        }
        for (byte next : bytes) {
            hash = (hash ^ next & 0xFF) * FNV_PRIME;
        }
        return hash == 0 ? 1 : hash;
    }

    synchronized int get(long key) {
        int slot = slotOf(key);
        return keys[slot] == key ? numbers[slot] : UNKNOWN;
    }

    synchronized void put(long key, int firstMethod) {
        if (4 * count >= 3 * keys.length) {
            grow();
        }
        int slot = slotOf(key);
        count += keys[slot] == 0 ? 1 : 0;
        keys[slot] = key;
        numbers[slot] = firstMethod;
    }

    private int slotOf(long key) {
        int slot = Long.hashCode(key) & keys.length - 1;
        while (keys[slot] != 0 && keys[slot] != key) {
            slot = slot + 1 & keys.length - 1;
        }
        return slot;
    }

    private void grow() {
        long[] oldKeys = keys;
        int[] oldNumbers = numbers;
        keys = new long[2 * oldKeys.length];
        numbers = new int[keys.length];
        count = 0;
        for (int slot = 0; slot < oldKeys.length; slot++) {
            if (oldKeys[slot] != 0) {
                put(oldKeys[slot], oldNumbers[slot]);
            }
        }
    }
}
