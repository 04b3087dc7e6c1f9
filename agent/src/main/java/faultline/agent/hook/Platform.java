package faultline.agent.hook;

import faultline.agent.probe.Outcome;
import faultline.agent.probe.Scope;
import faultline.agent.probe.Scopes;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Optional;

/** The JUnit Platform: JUnit 5 and 6, and every other engine that runs on it. */
final class Platform {
    /** By identity, since a launcher that a test starts has descriptors equal to the build's. */
    private static final Map<Object, Scope> RUNNING = Collections.synchronizedMap(new IdentityHashMap<>());

    private Platform() {
    }

    static boolean isRunning() {
        return !RUNNING.isEmpty();
    }

    static void on(int event, Object descriptor, Object result) throws ReflectiveOperationException {
        if (event == Hooks.PLATFORM_FINISHED) {
            finished(descriptor, result);
            return;
        }
        // That engine reports a test after its set-up has run, and a retry as a test of its own. TestNG knows better.
        if (Reflect.text(descriptor, "getUniqueId").contains("[engine:testng]")) {
            return;
        }
        Scope group = null;
        for (Object above = parent(descriptor); above != null && group == null; above = parent(above)) {
            group = RUNNING.get(above);
        }
        if (group == null && (parent(descriptor) != null || isRunning() || Scopes.insideTest())) {
            return;
        }
        if (event == Hooks.PLATFORM_STARTED) {
            RUNNING.put(descriptor, begin(group, descriptor));
        } else {
            skip(group, descriptor, Traces.reason(result));
        }
    }

    private static void finished(Object descriptor, Object result) throws ReflectiveOperationException {
        Scope scope = RUNNING.remove(descriptor);
        if (scope == null) {
            return;
        }
        String status = Reflect.text(result, "getStatus");
        if ("FAILED".equals(status)) {
            Hooks.end(scope, Outcome.FAILED, Traces.print(optional(result, "getThrowable")));
        } else {
            Scopes.end(scope, "ABORTED".equals(status) ? Outcome.SKIPPED : Outcome.PASSED,
                    Traces.reason(optional(result, "getThrowable")));
        }
    }

    private static void skip(Scope group, Object descriptor, String reason) throws ReflectiveOperationException {
        Scope scope = begin(group, descriptor);
        for (Object child : (Iterable<?>) Reflect.get(descriptor, "getChildren")) {
            skip(scope, child, reason);
        }
        Scopes.end(scope, Outcome.SKIPPED, reason);
    }

    private static Scope begin(Scope group, Object descriptor) throws ReflectiveOperationException {
        String className = className(descriptor);
        String name = Reflect.text(descriptor, "getLegacyReportingName");
        if (name.endsWith("()")) {
            name = name.substring(0, name.length() - 2);
        }
        Scope.Kind kind = Reflect.is(descriptor, "isTest") ? Scope.Kind.TEST : Scope.Kind.GROUP;
        String key = Reflect.text(descriptor, "getUniqueId");
        return Scopes.begin(group, kind, className, name.equals(className) ? "" : name, key);
    }

    private static String className(Object descriptor) throws ReflectiveOperationException {
        for (Object node = descriptor; node != null; node = parent(node)) {
            Object source = optional(node, "getSource");
            String kind = source == null ? "" : source.getClass().getName();
            if (kind.endsWith(".MethodSource") || kind.endsWith(".ClassSource")) {
                return Reflect.text(source, "getClassName");
            }
        }
        return "";
    }

    private static Object parent(Object descriptor) throws ReflectiveOperationException {
        return optional(descriptor, "getParent");
    }

    private static Object optional(Object target, String getter) throws ReflectiveOperationException {
        return ((Optional<?>) Reflect.get(target, getter)).orElse(null);
    }
}
