package faultline.runner;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.runner.Description;
import org.junit.runner.JUnitCore;
import org.junit.runner.manipulation.Filter;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;

/** Runs tests of one class with JUnit 4, which also runs those written for JUnit 3. */
final class JUnit4Tests extends RunListener {
    private final Map<String, Selection> byName = new HashMap<>();
    private final Set<Description> unpassed = new HashSet<>();
    /** The class's set-up or tear-down, or the test that JUnit makes up when it cannot load the class. */
    private Selection whole;

    static void run(Class<?> type, List<Selection> tests) {
        JUnit4Tests listener = new JUnit4Tests();
        for (Selection test : tests) {
            if (test.key.endsWith(")") && !"initializationError".equals(test.name)) {
                listener.byName.put(test.key, test);
            } else {
                listener.whole = test;
            }
        }
        JUnitCore junit = new JUnitCore();
        junit.addListener(listener);
        junit.run(org.junit.runner.Request.aClass(type).filterWith(listener.new Selected()));
        if (listener.whole != null) {
            listener.whole.passed();
        }
    }

    private final class Selected extends Filter {
        @Override
        public boolean shouldRun(Description description) {
            boolean isWanted = whole != null || byName.containsKey(description.getDisplayName());
            for (Description child : description.getChildren()) {
                isWanted = isWanted || shouldRun(child);
            }
            return isWanted;
        }

        @Override
        public String describe() {
            return "the tests to re-run";
        }
    }

    @Override
    public void testFailure(Failure failure) {
        Description description = failure.getDescription();
        Selection test = byName.get(description.getDisplayName());
        if (test != null) {
            test.failed(failure.getException());
        } else if (description.getMethodName() == null || "initializationError".equals(description.getMethodName())) {
            for (Selection inside : byName.values()) {
                // JUnit reports a filter that matches nothing as a failure too.
                if (!inside.hasEnded() && !description.getClassName().equals(Filter.class.getName())) {
                    inside.failed(failure.getException());
                }
            }
            if (whole != null) {
                whole.failed(failure.getException());
            }
        }
    }

    @Override
    public void testAssumptionFailure(Failure failure) {
        unpassed.add(failure.getDescription());
    }

    @Override
    public void testIgnored(Description description) {
        unpassed.add(description);
        testFinished(description);
    }

    @Override
    public void testFinished(Description description) {
        Selection test = byName.get(description.getDisplayName());
        if (test == null) {
            Values.take();
        } else if (unpassed.contains(description)) {
            test.skipped();
        } else {
            test.passed();
        }
    }
}
