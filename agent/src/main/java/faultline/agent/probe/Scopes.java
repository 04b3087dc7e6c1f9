package faultline.agent.probe;

import faultline.agent.hook.Secrets;
import faultline.agent.hotspot.DontInline;
import faultline.agent.probe.Scope.Kind;

/**
 * The tree of running scopes, which decides whom a thread works for.
 *
 * <p>While one test runs at a time, every thread works for it. Once scopes overlap, a thread works for the scope that
 * it runs, was started by, or has a task from. Work that could belong to several tests is credited to none.
 */
public final class Scopes {
    /** The parent of the outermost scopes. Work for it goes to the one running leaf. */
    static final Scope ROOT = new Scope();
    /** Takes the work that could belong to several tests, and is never written. */
    static final Scope NOBODY = new Scope();
    private static final Object LOCK = new Object();

    /** Takes the work between tests, such as a test class's constructor run ahead of time. */
    private static volatile Scope outside = new Scope();
    /** Whether scopes have ever overlapped on different threads. */
    private static volatile boolean concurrent;
    private static volatile boolean reportedLostWork;
    private static int runningInitialisers;
    private static int lastId;

    private Scopes() {
    }

    public static void reset() {
        synchronized (LOCK) {
            concurrent = false;
            reportedLostWork = false;
            outside = new Scope();
            publish();
        }
    }

    /** The scope that gets the lines which this thread runs now. */
    static Scope ofThisThread() {
        Binding binding = Binding.current();
        if (binding != null && !binding.helping) {
            return binding.scope;
        }
        if (binding == null || !concurrent) {
            return leaf(ROOT);
        }
        Scope helped = binding.scope;
        if (helped.open) {
            return leaf(helped);
        }
        // A thread that set-up left running is a server for later tests. One that a test left may be anything.
        return helped.kind == Kind.TEST ? NOBODY : leaf(ROOT);
    }

    /** The innermost running scope under {@code from}, or {@link #NOBODY} if there are several. */
    private static Scope leaf(Scope from) {
        Scope scope = from;
        for (Scope next = scope.beneficiary; next != scope; next = scope.beneficiary) {
            if (next == null) {
                return NOBODY;
            }
            scope = next;
        }
        return scope == ROOT ? outside : scope;
    }

    /** Whether this thread works for a test, so that any tests it now starts are only that test's subject. */
    public static boolean insideTest() {
        Binding binding = Binding.current();
        return binding != null && binding.scope.open && binding.scope.kind == Kind.TEST;
    }

    /** The scope to credit when {@code scope} first enters a method. Entering a test class can begin its set-up. */
    @DontInline
    static Scope creditedWith(Scope scope, int method) {
        if (scope == NOBODY && !reportedLostWork && Methods.blocks(method) > 0) {
            reportedLostWork = true;
            Recording.gap(Recording.Gap.UNATTRIBUTED, "");
        }
        String testClass = Methods.testClass(method);
        if (scope == outside && testClass != null && !testClass.equals(scope.className)) {
            synchronized (LOCK) {
                replaceOutside();
                outside.className = testClass;
                publish();
            }
        }
        return scope.open ? scope : ofThisThread();
    }

    /** Writes the work since the last test as its test class's set-up, if it has one, and starts afresh. */
    private static void replaceOutside() {
        Scope ended = outside;
        outside = new Scope();
        Hits hits = close(ended);
        if (ended.className != null && hits.latest != null) {
            ended.id = ++lastId;
            Recording.begin(ended.id, 0, Kind.SET_UP, ended.className, "", "");
            Recording.hits(ended.id, hits, true);
            Recording.end(ended.id, Outcome.PASSED, 0, "");
        }
    }

    @DontInline
    private static Hits close(Scope scope) {
        Lanes.moveCountsTo(scope);
        return scope.close();
    }

    /** Starts collecting for a scope that is about to begin, since frameworks construct a test before announcing it. */
    @DontInline
    public static void approach() {
        synchronized (LOCK) {
            abandonApproach();
            Binding binding = Binding.current();
            open(binding != null && binding.scope.open ? binding.scope : ROOT);
            publish();
        }
    }

    public static boolean isApproaching() {
        return approaching() != null;
    }

    /** The scope that this thread has opened with {@link #approach} and not yet named, or null. */
    private static Scope approaching() {
        Binding binding = Binding.current();
        return binding != null && !binding.helping && binding.scope.id == 0 ? binding.scope : null;
    }

    private static void abandonApproach() {
        Scope abandoned = approaching();
        if (abandoned != null) {
            abandoned.parent.remove(abandoned);
            close(abandoned);
        }
    }

    @DontInline
    private static Scope open(Scope parent) {
        Scope running = leaf(ROOT);
        Thread thread = Thread.currentThread();
        if (running == outside) {
            replaceOutside();
        } else if (running.thread != thread) {
            concurrent = true;
        }
        if (!MainThread.isCurrent()) {
            Handoff.enable();
            Lanes.request();
        }
        // The parent's set-up is then safe from a crash, and threads that it started move on to the child.
        if (parent.id != 0 && (parent.thread == thread || !parent.hadChild)) {
            Lanes.moveCountsTo(parent);
            Recording.hits(parent.id, parent.drain(), true);
        }
        parent.hadChild = true;
        Lane lane = Lanes.current();
        if (lane != null) {
            lane.step();
        }
        Scope scope = new Scope();
        scope.makeRoom();
        SpareCounters.refill();
        parent.add(scope);
        Binding.own(scope);
        return scope;
    }

    /** {@code group} is null at the top. {@code key} is the same in every attempt at one test. */
    @DontInline
    public static Scope begin(Scope group, Kind kind, String className, String name, String key) {
        Scope parent = group == null ? ROOT : group;
        String[] masked = Secrets.maskTest(className, name, key);
        synchronized (LOCK) {
            Scope scope = approaching();
            if (scope == null) {
                scope = open(parent);
            } else if (scope.parent != parent) {
                scope.parent.remove(scope);
                parent.add(scope);
            }
            scope.id = ++lastId;
            scope.kind = kind;
            scope.className = className;
            publish();
            Recording.begin(scope.id, parent.id, kind, masked[0], masked[1], masked[2]);
            Recording.flush();
            return scope;
        }
    }

    @DontInline
    public static void end(Scope scope, Outcome outcome, String trace) {
        synchronized (LOCK) {
            abandonApproach();
            scope.parent.remove(scope);
            write(scope, outcome, trace);
            publish();
            Recording.flush();
        }
    }

    private static void write(Scope scope, Outcome outcome, String trace) {
        boolean withOrder = scope.kind != Kind.TEST || outcome == Outcome.FAILED || outcome == Outcome.RETRIED;
        Recording.hits(scope.id, close(scope), withOrder);
        Recording.end(scope.id, outcome, (System.nanoTime() - scope.startNanos) / 1000, trace);
    }

    /** An initialiser stands outside the tree: it takes the work of its own thread only. */
    static void beginInitialiser(String className) {
        synchronized (LOCK) {
            Scope scope = new Scope();
            scope.id = ++lastId;
            scope.kind = Kind.INITIALISER;
            Recording.begin(scope.id, 0, scope.kind, className, "", "");
            Binding.own(scope);
            runningInitialisers++;
            publish();
        }
    }

    static void endInitialiser(Outcome outcome) {
        synchronized (LOCK) {
            Binding binding = Binding.current();
            if (binding != null && binding.scope.kind == Kind.INITIALISER && !binding.helping) {
                write(binding.scope, outcome, "");
            }
            runningInitialisers--;
            publish();
        }
    }

    /** Tells the probes whether all threads now work for one scope, which spares them a look-up. */
    @DontInline
    private static void publish() {
        Scope leaf = leaf(ROOT);
        Probes.share(concurrent || runningInitialisers > 0 || leaf == NOBODY ? null : leaf);
        followThread();
    }

    /** To be called whenever a thread may have turned to another scope. */
    static void followThread() {
        Lane lane = Lanes.current();
        if (lane != null) {
            synchronized (LOCK) {
                Lanes.switchTo(lane, ofThisThread());
            }
        }
    }
}
