package faultline.agent.hook;

import faultline.agent.probe.Outcome;
import faultline.agent.probe.Scope;
import faultline.agent.probe.Scopes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The JUnit Platform: JUnit 5 and 6, and every other engine that runs on it.
 *
 * <p>Engines keep loosely to the rule that each start has one end. ScalaTest's, for one, makes a new descriptor for
 * every event, and skips tests that it has started.
 */
final class Platform {
    /** A test or container that has started. */
    private static final class Running {
        private Running parent;
        private PlatformNode node;
        private Scope scope;
        /** The id of the child that ended last, which tells a repeated end from one without a start. */
        private volatile String lastEnded;
    }

    /** By unique id, in the order that they started. */
    private static final Map<String, Running> RUNNING = Collections.synchronizedMap(new LinkedHashMap<>());
    /**
     * The listener of the build's own launcher, while that runs. A suite's launcher repeats its events, and one that a
     * test starts is that test's subject.
     */
    private static Object followed;

    private Platform() {
    }

    static boolean isRunning() {
        return !RUNNING.isEmpty();
    }

    static void on(int event, Object listener, Object descriptor, Object result) throws ReflectiveOperationException {
        String id = Reflect.text(descriptor, "getUniqueId");
        // That engine reports a test after its set-up has run, and a retry as a test of its own. TestNG knows better.
        if (id.contains("[engine:testng]") || !follows(listener, event == Hooks.PLATFORM_STARTED && isRoot(id))) {
            return;
        }
        Running running = RUNNING.get(id);
        if (running == null) {
            Running parent = parent(descriptor, id);
            boolean isStray = parent == null ? !isRoot(id) || event != Hooks.PLATFORM_STARTED
                    : event == Hooks.PLATFORM_FINISHED && id.equals(parent.lastEnded);
            if (isStray) {
                return;
            }
            running = begin(parent, descriptor, id);
            if (event == Hooks.PLATFORM_SKIPPED) {
                skipChildren(running, descriptor, Traces.reason(result));
            }
        }
        if (event == Hooks.PLATFORM_SKIPPED) {
            end(running, Outcome.SKIPPED, Traces.reason(result));
        } else if (event == Hooks.PLATFORM_FINISHED) {
            finish(running, result);
        }
    }

    private static synchronized boolean follows(Object listener, boolean startsEngine) {
        if (followed == null && startsEngine && !Scopes.insideTest()) {
            followed = listener;
        }
        return listener == followed;
    }

    private static boolean isRoot(String id) {
        return !id.contains("/[");
    }

    /** The innermost running container. An id extends that of its parent, which serves where a descriptor has none. */
    private static Running parent(Object descriptor, String id) throws ReflectiveOperationException {
        Object declared = Reflect.optional(descriptor, "getParent");
        Running parent = declared == null ? null : RUNNING.get(Reflect.text(declared, "getUniqueId"));
        for (int end = id.lastIndexOf("/["); parent == null && end > 0; end = id.lastIndexOf("/[", end - 1)) {
            parent = RUNNING.get(id.substring(0, end));
        }
        return parent;
    }

    private static Running begin(Running parent, Object descriptor, String id) throws ReflectiveOperationException {
        Running running = new Running();
        running.parent = parent;
        PlatformNode node = new PlatformNode(parent == null ? null : parent.node, descriptor, id);
        running.node = node;
        Scope.Kind kind = Reflect.is(descriptor, "isTest") ? Scope.Kind.TEST : Scope.Kind.GROUP;
        running.scope = Scopes.begin(parent == null ? null : parent.scope, kind, node.className, node.name(), id);
        RUNNING.put(id, running);
        return running;
    }

    private static void skipChildren(Running parent, Object descriptor, String reason)
            throws ReflectiveOperationException {
        for (Object child : (Iterable<?>) Reflect.get(descriptor, "getChildren")) {
            Running running = begin(parent, child, Reflect.text(child, "getUniqueId"));
            skipChildren(running, child, reason);
            end(running, Outcome.SKIPPED, reason);
        }
    }

    private static void finish(Running running, Object result) throws ReflectiveOperationException {
        String status = Reflect.text(result, "getStatus");
        Object thrown = Reflect.optional(result, "getThrowable");
        if ("FAILED".equals(status)) {
            end(running, Outcome.FAILED, Traces.print(thrown));
        } else {
            end(running, "ABORTED".equals(status) ? Outcome.SKIPPED : Outcome.PASSED, Traces.reason(thrown));
        }
    }

    /** Also ends what is still running inside. A failure then belongs to the latest of those, which it broke off. */
    private static void end(Running running, Outcome outcome, String trace) {
        Running unended = latestChild(running);
        boolean passesOn = unended != null && outcome == Outcome.FAILED;
        if (passesOn) {
            end(unended, outcome, trace);
        }
        for (unended = latestChild(running); unended != null; unended = latestChild(running)) {
            end(unended, Outcome.SKIPPED, "");
        }
        if (RUNNING.remove(running.node.id) == null) {
            return;
        }
        if (running.parent != null) {
            running.parent.lastEnded = running.node.id;
        } else {
            synchronized (Platform.class) {
                followed = null;
            }
        }
        Hooks.end(running.scope, passesOn ? Outcome.PASSED : outcome, passesOn ? "" : trace);
    }

    private static Running latestChild(Running parent) {
        List<Running> all = new ArrayList<>(RUNNING.values());
        for (int index = all.size() - 1; index >= 0; index--) {
            if (all.get(index).parent == parent) {
                return all.get(index);
            }
        }
        return null;
    }
}
