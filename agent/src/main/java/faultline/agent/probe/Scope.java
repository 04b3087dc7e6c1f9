package faultline.agent.probe;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A stretch of work that lines are credited to: a test, a group of tests, or the set-up of a class. */
public final class Scope {
    /** The recording stores the ordinal. */
    public enum Kind {
        TEST,
        /** Credited to the tests inside it. */
        GROUP,
        /** Credited to the tests of the class that it names. */
        SET_UP,
        /** A static initialiser, credited to the tests that use its class. */
        INITIALISER,
        /** Credited to every test of the JVM. */
        SUITE_SET_UP
    }

    static final Counters[] NO_COUNTERS = {};
    /** A table is as long as the program, so emptied ones are used again. */
    private static final ArrayDeque<Counters[]> SPARE_TABLES = new ArrayDeque<>();

    /** By method number. */
    volatile Counters[] table = NO_COUNTERS;
    final Clock clock = clockOfThisThread();
    /** The recording holds times since this one. */
    final long startTime = clock.time;

    /** The number in the recording, or 0 while the scope has no name. */
    int id;
    Kind kind;
    String className;
    Scope parent;
    Thread thread = Thread.currentThread();
    final long startNanos = System.nanoTime();
    boolean hadChild;

    volatile boolean open = true;
    /** Who gets the work of this scope's helper threads: itself, its one running child, or null with several. */
    volatile Scope deputy = this;
    private final List<Scope> children = new ArrayList<>(0);
    /** The head of the list of entered methods, so that writing and resetting touch nothing else. */
    private Counters latest;

    private static Clock clockOfThisThread() {
        Lane lane = Lanes.current();
        return lane != null ? lane : new Clock();
    }

    void add(Scope child) {
        child.parent = this;
        children.add(child);
        appointDeputy();
    }

    void remove(Scope child) {
        children.remove(child);
        appointDeputy();
    }

    private void appointDeputy() {
        if (children.size() > 1) {
            deputy = null;
        } else {
            deputy = children.isEmpty() ? this : children.get(0);
        }
    }

    synchronized Counters counters(int method) {
        if (!open) {
            Counters late = new Counters(this, method, null);
            late.written = true;
            return late;
        }
        if (method >= table.length) {
            table = table == NO_COUNTERS ? spareTable() : Arrays.copyOf(table, Methods.capacity());
            Probes.tableChanged(this);
        }
        if (table[method] == null) {
            latest = new Counters(this, method, latest);
            table[method] = latest;
        }
        return table[method];
    }

    /** Hands over the counters so far, as a list, and starts again from none. */
    synchronized Counters drain() {
        Counters drained = latest;
        latest = null;
        for (Counters counters = drained; counters != null; counters = counters.earlier) {
            counters.written = true;
            table[counters.method] = null;
        }
        return drained;
    }

    synchronized Counters close() {
        open = false;
        thread = null;
        Counters drained = drain();
        if (table != NO_COUNTERS) {
            synchronized (SPARE_TABLES) {
                SPARE_TABLES.push(table);
            }
            table = NO_COUNTERS;
        }
        return drained;
    }

    private static Counters[] spareTable() {
        int capacity = Methods.capacity();
        synchronized (SPARE_TABLES) {
            Counters[] spare = SPARE_TABLES.poll();
            return spare != null && spare.length >= capacity ? spare : new Counters[capacity];
        }
    }
}
