package faultline.agent.probe;

/**
 * What one method did in one scope.
 *
 * <p>Probes read these without a lock, so a thread may briefly see the fields as they were before {@link #assign}.
 * Whatever keeps {@link #hit} from throwing is therefore set in the constructor.
 */
final class Counters {
    /** Each block has three slots: a count, and the times of its first and last execution. */
    static final int SLOTS_PER_BLOCK = 3;
    static final int FIRST = 1;
    static final int LAST = 2;
    private static final Clock UNASSIGNED = new Clock();

    final long[] slots;
    /** There is room for a power of two of blocks, so that the low bits of a place tell a method's blocks apart. */
    private final int placeMask;
    private Clock clock = UNASSIGNED;
    Scope scope;
    int method;
    /** The counters of the method that the scope entered before this one. */
    Counters earlier;
    /** Set once the counts are in the recording: a frame that still holds them must fetch new ones. */
    boolean written;

    /** Has room for two to the power of {@code sizeClass} blocks. */
    Counters(int sizeClass) {
        placeMask = (1 << sizeClass) - 1;
        slots = new long[SLOTS_PER_BLOCK << sizeClass];
    }

    /** The smallest size class that holds the method's blocks. */
    static int sizeClass(int method) {
        return Integer.SIZE - Integer.numberOfLeadingZeros(Math.max(1, Methods.blocks(method)) - 1);
    }

    Counters assign(Scope owner, int methodNumber, Counters enteredEarlier) {
        scope = owner;
        clock = owner.clock;
        method = methodNumber;
        earlier = enteredEarlier;
        return this;
    }

    void hit(int place) {
        int slot = slotOf(place);
        long now = ++clock.time;
        slots[slot + LAST] = now;
        if (slots[slot]++ == 0) {
            slots[slot + FIRST] = now;
        }
    }

    int slotOf(int place) {
        return (place & placeMask) * SLOTS_PER_BLOCK;
    }

    /** Takes over a block's figures from a {@link Slab}. */
    void add(int place, long count, long first, long last) {
        int slot = slotOf(place);
        slots[slot + FIRST] = slots[slot] == 0 ? first : Math.min(first, slots[slot + FIRST]);
        slots[slot + LAST] = Math.max(last, slots[slot + LAST]);
        slots[slot] += count;
    }
}
