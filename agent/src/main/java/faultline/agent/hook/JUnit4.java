package faultline.agent.hook;

import faultline.agent.probe.Outcome;
import faultline.agent.probe.Scope;
import faultline.agent.probe.Scopes;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** JUnit 4, and JUnit 3 where it runs on its own. Both report a failure first and the test's end later. */
final class JUnit4 {
    /** A runner or a test that has started. */
    private static final class Running {
        /** The runner itself, or the notifier of a test. */
        private Object reporter;
        private Object description;
        private Scope scope;
        private final Thread thread = Thread.currentThread();
        /** The descriptions inside a runner, by display name. They find it from another thread. */
        private final Set<String> members = new HashSet<>();
        private boolean isTest;
        private Outcome outcome = Outcome.PASSED;
        private String trace = "";
    }

    private static final List<Running> RUNNING = new ArrayList<>();

    private JUnit4() {
    }

    static void on(int event, Object self, Object first, Object second) throws ReflectiveOperationException {
        switch (event) {
            case Hooks.JUNIT4_RUNNER_STARTED:
                if (!Scopes.insideTest()) {
                    runnerStarted(self, Reflect.get(self, "getDescription"));
                }
                break;
            case Hooks.JUNIT4_STARTED:
                testStarted(self, first);
                break;
            case Hooks.JUNIT3_STARTED:
                // Inside a runner, JUnit 4 reports this same test.
                if (!hasRunner()) {
                    testStarted(self, first);
                }
                break;
            case Hooks.JUNIT4_FAILED:
                ended(self, Reflect.get(first, "getDescription"), Outcome.FAILED, Reflect.get(first, "getException"));
                break;
            case Hooks.JUNIT3_FAILED:
                if (!hasRunner()) {
                    ended(self, first, Outcome.FAILED, second);
                }
                break;
            case Hooks.JUNIT4_ABORTED:
                ended(self, Reflect.get(first, "getDescription"), Outcome.SKIPPED, Reflect.get(first, "getException"));
                break;
            case Hooks.JUNIT4_IGNORED:
                ended(self, first, Outcome.SKIPPED, null);
                break;
            default:
                finish(event == Hooks.JUNIT4_RUNNER_FINISHED ? runner(self) : test(self, first));
                break;
        }
    }

    private static void runnerStarted(Object runner, Object description) throws ReflectiveOperationException {
        Running running = new Running();
        addMembers(description, running);
        String name = description.toString();
        Running group = groupOf(description);
        // The runner of one row of a parameterized class is named like "[0]".
        boolean isRow = name.startsWith("[") && group != null;
        String className = isRow ? group.description.toString() : name;
        running.scope = Scopes.begin(scopeOf(group), Scope.Kind.GROUP, className, isRow ? name : "", className + name);
        add(running, runner, description);
    }

    private static void addMembers(Object description, Running runner) throws ReflectiveOperationException {
        for (Object child : (Iterable<?>) Reflect.get(description, "getChildren")) {
            runner.members.add(child.toString());
        }
    }

    private static Running testStarted(Object notifier, Object description) {
        if (Scopes.insideTest()) {
            return null;
        }
        // Both versions print a test as "method(class)".
        String printed = description.toString();
        int open = printed.endsWith(")") ? printed.lastIndexOf('(') : -1;
        String className = open < 0 ? printed : printed.substring(open + 1, printed.length() - 1);
        String name = open < 0 ? "" : printed.substring(0, open);
        Running running = new Running();
        running.isTest = true;
        running.scope = Scopes.begin(scopeOf(groupOf(description)), Scope.Kind.TEST, className, name, printed);
        add(running, notifier, description);
        return running;
    }

    private static void ended(Object notifier, Object description, Outcome outcome, Object failure) {
        Running running = test(notifier, description);
        if (running == null && !Scopes.insideTest()) {
            running = runnerOf(description);
        }
        // An ignored test never starts, and nor does one whose runner could not prepare it.
        boolean neverStarted = running == null;
        if (neverStarted) {
            running = testStarted(notifier, description);
        }
        if (running != null && running.outcome != Outcome.FAILED) {
            running.outcome = outcome;
            running.trace = outcome == Outcome.SKIPPED ? Traces.reason(failure) : Traces.print(failure);
        }
        if (neverStarted) {
            finish(running);
        }
    }

    private static void finish(Running running) {
        if (running != null) {
            synchronized (RUNNING) {
                RUNNING.remove(running);
            }
            Hooks.end(running.scope, running.outcome, running.trace);
        }
    }

    private static void add(Running running, Object reporter, Object description) {
        running.reporter = reporter;
        running.description = description;
        synchronized (RUNNING) {
            RUNNING.add(0, running);
        }
    }

    /** The latest first. */
    private static Running[] running() {
        synchronized (RUNNING) {
            return RUNNING.toArray(new Running[0]);
        }
    }

    private static Running test(Object notifier, Object description) {
        Running found = null;
        for (Running running : running()) {
            if (running.isTest && running.reporter == notifier && running.description.equals(description)
                    && (found == null || running.thread == Thread.currentThread())) {
                found = running;
            }
        }
        return found;
    }

    private static Running runner(Object runner) {
        for (Running running : running()) {
            if (running.reporter == runner) {
                return running;
            }
        }
        return null;
    }

    private static Running runnerOf(Object description) {
        for (Running running : running()) {
            if (!running.isTest && running.description.equals(description)) {
                return running;
            }
        }
        return null;
    }

    private static boolean hasRunner() {
        for (Running running : running()) {
            if (!running.isTest) {
                return true;
            }
        }
        return false;
    }

    /** The runner that lists the description, or else the innermost one on this thread. */
    private static Running groupOf(Object description) {
        String name = description.toString();
        Running listing = null;
        Running innermost = null;
        for (Running running : running()) {
            boolean isHere = !running.isTest && running.thread == Thread.currentThread();
            if (running.members.contains(name) && (listing == null || isHere && innermost == null)) {
                listing = running;
            }
            innermost = innermost == null && isHere ? running : innermost;
        }
        return listing != null ? listing : innermost;
    }

    private static Scope scopeOf(Running running) {
        return running == null ? null : running.scope;
    }
}
