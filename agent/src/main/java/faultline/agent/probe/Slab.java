package faultline.agent.probe;

import faultline.agent.hotspot.ForceInline;

/**
 * Counters for all methods at once, in which each block has a fixed place.
 *
 * <p>A slab is two arrays in constants: the slots, and which pages of them hold a count. So a compiled probe needs no
 * look-up, bounds check or call, any of which would keep a hot loop from holding its values in registers.
 */
final class Slab {
    /** A probe names its place in 16 bits. */
    static final int PLACES = 1 << Character.SIZE;
    static final int SLOTS = PLACES * Counters.SLOTS_PER_BLOCK;
    private static final int PAGE_BITS = 5;
    static final int PAGES = PLACES >> PAGE_BITS;

    private Slab() {
    }

    /** Counts one execution of the block at {@code place}. */
    @ForceInline
    static void hit(long[] slots, boolean[] touched, int place, long now) {
        int slot = place * Counters.SLOTS_PER_BLOCK;
        slots[slot + Counters.LAST] = now;
        if (slots[slot]++ == 0) {
            slots[slot + Counters.FIRST] = now;
            touched[place >> PAGE_BITS] = true;
        }
    }

    /** Moves the counts of one slab to the scope's counters. {@code index} picks it among those in the arrays. */
    static void move(long[] slots, boolean[] touched, int index, Scope scope) {
        int end = index * PAGES + (Methods.placesUsed() + (1 << PAGE_BITS) - 1 >> PAGE_BITS);
        for (int page = index * PAGES; page < end; page++) {
            if (touched[page]) {
                touched[page] = false;
                movePage(slots, page, scope);
            }
        }
    }

    private static void movePage(long[] slots, int page, Scope scope) {
        Counters counters = null;
        for (int at = page << PAGE_BITS; at < (page + 1) << PAGE_BITS; at++) {
            int slot = at * Counters.SLOTS_PER_BLOCK;
            if (slots[slot] != 0) {
                int place = at % PLACES;
                if (counters == null || counters.method != Methods.at(place)) {
                    counters = scope.counters(Methods.at(place), false);
                }
                counters.add(place, slots[slot], slots[slot + Counters.FIRST], slots[slot + Counters.LAST]);
                slots[slot] = 0;
            }
        }
    }
}
