package faultline.agent.probe;

import faultline.agent.hotspot.DontInline;
import faultline.agent.hotspot.ForceInline;

/**
 * What instrumented code calls.
 *
 * <p>A method keeps the target of its probes in a local variable: null on the main thread, a {@link Lane} on another
 * thread that has one, and otherwise {@link Counters}. Each block has a place: its index in a {@link Slab}, whose low
 * bits are its index in the method's counters.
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
        Scope scope = current();
        if (!scope.hasVisited(method)) {
            Scopes.creditedWith(scope, method).visit(method);
        }
    }

    /**
     * At the start of a method that has a place in the slabs, on a thread other than the main one. It must stay over 35
     * bytes: the first JIT compiler would inline less into every method, and so enlarge each frame of a recursion.
     */
    public static Object enterElsewhere(int method) {
        Thread thread = Thread.currentThread();
        Lane lane = Lanes.withIdOf(thread);
        if (lane != null && lane.counting == thread) {
            return lane;
        }
        Counters counters = inTable(table, method);
        return counters != null ? counters : find(method);
    }

    /** At the start of a method that has no place in the slabs. */
    public static Object enter(int method) {
        Counters counters = inTable(table, method);
        return counters != null ? counters : find(method);
    }

    @ForceInline
    private static Counters inTable(Counters[] known, int method) {
        return method < known.length ? known[method] : null;
    }

    @DontInline
    private static Counters find(int method) {
        Scope scope = current();
        Counters counters = inTable(scope.table, method);
        boolean isKnown = counters != null && counters.scope == scope;
        return isKnown ? counters : Scopes.creditedWith(scope, method).counters(method, true);
    }

    /** After a call in a loop, which may have waited from one test into the next. */
    @ForceInline
    public static Object resume(Object target) {
        return target == null ? null : resumeElsewhere(target);
    }

    private static Object resumeElsewhere(Object target) {
        return target instanceof Counters && ((Counters) target).written ? find(((Counters) target).method) : target;
    }

    /**
     * At the start of a block of production code. At over 35 bytes, this is inlined only where it is hot, which spares
     * the JIT compilers much work in a short run.
     */
    public static void hit(Object target, int place) {
        if (target == null) {
            Slab.hit(MainThread.SLOTS, MainThread.TOUCHED, (char) place, ++MainThread.LANE.time);
        } else {
            hitElsewhere(target, (char) place);
        }
    }

    /** As {@link #hit}, for a block in a loop, where a call would cost most. */
    @ForceInline
    public static void hitInLoop(Object target, int place) {
        if (target == null) {
            Slab.hit(MainThread.SLOTS, MainThread.TOUCHED, (char) place, ++MainThread.LANE.time);
        } else {
            hitElsewhere(target, (char) place);
        }
    }

    private static void hitElsewhere(Object target, int place) {
        if (target instanceof Lane) {
            Workers.hit((Lane) target, place);
        } else {
            ((Counters) target).hit(place);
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
