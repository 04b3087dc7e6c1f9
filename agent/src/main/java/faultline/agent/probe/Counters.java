package faultline.agent.probe;

/** What one method did in one scope. */
final class Counters {
    /** Each block has a count, and the times of its first and last execution. */
    static final int SLOTS_PER_BLOCK = 3;
    static final int FIRST = 1;
    static final int LAST = 2;

    final Scope scope;
    final Clock clock;
    final int method;
    /** The place that the method's first probe names. */
    final int firstPlace;
    final long[] slots;
    /** The method that the scope entered before this one. */
    final Counters earlier;
    /** Set once the counts are in the recording: a frame that still holds them must fetch new ones. */
    boolean written;

    Counters(Scope scope, int method, Counters earlier) {
        this.scope = scope;
        this.method = method;
        this.earlier = earlier;
        clock = scope.clock;
        firstPlace = Math.max(0, Methods.firstPlace(method));
        slots = new long[Methods.blocks(method) * SLOTS_PER_BLOCK];
    }

    void hit(int place) {
        int slot = slotOf(place);
        long now = ++clock.time;
        slots[slot + LAST] = now;
        if (slots[slot]++ == 0) {
            slots[slot + FIRST] = now;
        }
    }

    private int slotOf(int place) {
        return (place - firstPlace) * SLOTS_PER_BLOCK;
    }

    void add(int place, long count, long first, long last) {
        int slot = slotOf(place);
        slots[slot + FIRST] = slots[slot] == 0 ? first : Math.min(first, slots[slot + FIRST]);
        slots[slot + LAST] = Math.max(last, slots[slot + LAST]);
        slots[slot] += count;
    }
}
