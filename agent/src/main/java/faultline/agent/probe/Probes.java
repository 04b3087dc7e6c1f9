package faultline.agent.probe;

/** What instrumented code calls. The hot methods stay under 35 bytes, so that both JIT compilers inline them. */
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

    /** At the start of a method that has a place in {@link MainThread}. Null stands for that place. */
    public static Counters enterPlaced(int method) {
        return MainThread.isCurrent() ? null : enter(method);
    }

    /** At the start of a method without lines to count, as in test code, which is seldom hot. */
    @DontInline
    public static void visit(int method) {
        enter(method);
    }

    /** At the start of any other method. */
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
        return counters != null && counters.written ? find(counters.method) : counters;
    }

    /** At the start of a block of production code. {@code place} is an index into {@link MainThread}, less 2^15. */
    public static void hitPlaced(Counters counters, int place) {
        if (counters == null) {
            MainThread.hit(place - Short.MIN_VALUE);
        } else {
            hit(counters, place - Short.MIN_VALUE - counters.firstBlock);
        }
    }

    /** The same for a method without a place. {@code block} counts from the method's first. */
    public static void hit(Counters counters, int block) {
        count(counters.slots, block * Counters.SLOTS_PER_BLOCK, ++counters.clock.time);
    }

    private static void count(long[] slots, int slot, long now) {
        slots[slot + Counters.LAST] = now;
        if (slots[slot]++ == 0) {
            slots[slot + Counters.FIRST] = now;
        }
    }

    /** At a line of test code: a new step begins if production code has run since the last. */
    public static void step() {
        if (MainThread.isCurrent()) {
            MainThread.CLOCK.step();
        } else {
            stepElsewhere();
        }
    }

    @DontInline
    private static void stepElsewhere() {
        current().clock.step();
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
