package faultline.agent.probe;

import faultline.agent.hotspot.DontInline;

/**
 * What instrumented code calls where {@link MainThread} and {@link Workers} have no quicker way. The hot methods stay
 * under 35 bytes, so that both JIT compilers inline them.
 */
public final class Probes {
    /** The scope that all threads work for, or null while that depends on the thread. */
    private static Scope shared;
    /** The table of {@link #shared}, or an empty one. */
    private static Counters[] table = Scope.NO_COUNTERS;

    private Probes() {
    }

    static synchronized void share(Scope scope) {
        shared = scope;
        table = scope == null ? Scope.NO_COUNTERS : scope.table;
    }

    static synchronized void tableChanged(Scope scope) {
        if (scope == shared) {
            table = scope.table;
        }
    }

    /** At the start of a method without lines to count, as in test code, which is seldom hot. */
    @DontInline
    public static void visit(int method) {
        enter(method);
    }

    /** At the start of any other method that finds no lane to count in. */
    public static Counters enter(int method) {
        Counters[] known = table;
        if (method < known.length) {
            Counters counters = known[method];
            if (counters != null) {
                return counters;
            }
        }
        return find(method);
    }

    @DontInline
    private static Counters find(int method) {
        Scope scope = current();
        Counters[] known = scope.table;
        Counters counters = method < known.length ? known[method] : null;
        return counters != null && counters.scope == scope ? counters : Scopes.firstEntry(scope, method);
    }

    /** After a call in a loop, which may have waited from one test into the next. */
    public static Counters resume(Counters counters) {
        return counters.written ? find(counters.method) : counters;
    }

    /** At the start of a block of production code. The low 16 bits of {@code place} tell which. */
    public static void hit(Counters counters, int place) {
        count(counters.slots, counters.slotOf((char) place), ++counters.clock.time);
    }

    private static void count(long[] slots, int slot, long now) {
        slots[slot + Counters.LAST] = now;
        if (slots[slot]++ == 0) {
            slots[slot + Counters.FIRST] = now;
        }
    }

    /** At a line of test code: a new step begins if production code has run since the last. */
    @DontInline
    public static void step() {
        (MainThread.isCurrent() ? MainThread.LANE : current().clock).step();
    }

    private static Scope current() {
        Scope scope = shared;
        return scope != null ? scope : Scopes.ofThisThread();
    }

    public static void initialiserBegins(String className) {
        Scopes.beginInitialiser(className);
    }

    public static void initialiserReturns() {
        Scopes.endInitialiser(Outcome.PASSED);
    }

    public static void initialiserThrows() {
        Scopes.endInitialiser(Outcome.FAILED);
    }
}
