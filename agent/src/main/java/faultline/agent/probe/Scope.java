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
    private static final long[] NO_BITS = {};
    /** A table is as long as the program, so emptied ones are used again. */
    private static final ArrayDeque<Counters[]> SPARE_TABLES = new ArrayDeque<>();

    /** The counters, by method number. */
    volatile Counters[] table = NO_COUNTERS;
    /** A bit for each method that has no lines to count, set once the scope has entered it. */
    private volatile long[] visited = NO_BITS;
    final Clock clock = clockOfThisThread();
    /** The recording holds times since this one. */
    final long startTime = clock.time;

    /** The number in the recording, or 0 while the scope has no name. */
    int id;
    Kind kind;
    String className;
    Scope parent;
    /** The thread that opened the scope, or null once it has ended. */
    Thread thread = Thread.currentThread();
    final long startNanos = System.nanoTime();
    boolean hadChild;

    volatile boolean open = true;
    /** Who gets the work of this scope's helper threads: itself, its one running child, or null with several. */
    volatile Scope beneficiary = this;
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
        chooseBeneficiary();
    }

    void remove(Scope child) {
        children.remove(child);
        chooseBeneficiary();
    }

    private void chooseBeneficiary() {
        if (children.size() > 1) {
            beneficiary = null;
        } else {
            beneficiary = children.isEmpty() ? this : children.get(0);
        }
    }

    /** Makes room for every method loaded so far. Done ahead of a test, it spares the test's probes from allocating. */
    synchronized void makeRoom() {
        int methods = Methods.count();
        if (table.length < methods) {
            table = table == NO_COUNTERS ? spareTable(methods) : Arrays.copyOf(table, Methods.capacity());
            Probes.tableChanged(this);
        }
        if (visited.length * Long.SIZE < methods) {
            visited = Arrays.copyOf(visited, Methods.capacity() / Long.SIZE + 1);
        }
    }

    boolean hasVisited(int method) {
        long[] bits = visited;
        return method / Long.SIZE < bits.length && (bits[method / Long.SIZE] & 1L << method) != 0;
    }

    synchronized void visit(int method) {
        if (open) {
            if (method / Long.SIZE >= visited.length) {
                makeRoom();
            }
            visited[method / Long.SIZE] |= 1L << method;
        }
    }

    /** {@code isForProbe} if a test may be running on this thread, and so must see no allocation. */
    synchronized Counters counters(int method, boolean isForProbe) {
        if (!open) {
            Counters late = new Counters(Counters.sizeClass(method)).assign(this, method, null);
            late.written = true;
            return late;
        }
        if (method >= table.length) {
            makeRoom();
        }
        if (table[method] == null) {
            int size = Counters.sizeClass(method);
            latest = (isForProbe ? SpareCounters.take(size) : new Counters(size)).assign(this, method, latest);
            table[method] = latest;
        }
        return table[method];
    }

    /** Hands over what has run so far, and starts again from nothing. */
    synchronized Hits drain() {
        Hits drained = new Hits(latest, visited);
        visited = open ? new long[visited.length] : NO_BITS;
        for (; latest != null; latest = latest.earlier) {
            latest.written = true;
            table[latest.method] = null;
        }
        return drained;
    }

    synchronized Hits close() {
        open = false;
        thread = null;
        Hits drained = drain();
        if (table != NO_COUNTERS) {
            synchronized (SPARE_TABLES) {
                SPARE_TABLES.push(table);
            }
            table = NO_COUNTERS;
        }
        return drained;
    }

    private static Counters[] spareTable(int methods) {
        synchronized (SPARE_TABLES) {
            Counters[] spare = SPARE_TABLES.poll();
            return spare != null && spare.length >= methods ? spare : new Counters[Methods.capacity()];
        }
    }
}
