package faultline.runner;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Runs tests of any engine of the JUnit Platform, by their unique ids. */
final class PlatformTests implements TestExecutionListener {
    private final Map<String, Selection> byId = new HashMap<>();
    private volatile boolean hasRun;

    static void run(List<Selection> tests, boolean oneAtATime) {
        PlatformTests listener = new PlatformTests();
        LauncherDiscoveryRequestBuilder request = LauncherDiscoveryRequestBuilder.request();
        for (Selection test : tests) {
            // JUnit 4 makes this test up when it cannot load a class, so it stands for the class.
            String id = test.key.replaceFirst("/\\[test:initializationError.*", "");
            listener.byId.put(test.key, test);
            listener.byId.put(id, test);
            request.selectors(DiscoverySelectors.selectUniqueId(id));
        }
        if (oneAtATime) {
            request.configurationParameter("junit.jupiter.execution.parallel.enabled", "false");
        }
        try {
            LauncherFactory.create().execute(request.build(), listener);
        } catch (RuntimeException undiscovered) {
            if (tests.size() == 1) {
                throw undiscovered;
            }
        }
        // One test that this version lacks keeps the Platform from running any.
        if (tests.size() > 1 && !listener.hasRun) {
            runApart(tests.subList(0, tests.size() / 2), oneAtATime);
            runApart(tests.subList(tests.size() / 2, tests.size()), oneAtATime);
        }
    }

    private static void runApart(List<Selection> tests, boolean oneAtATime) {
        try {
            run(tests, oneAtATime);
        } catch (RuntimeException missing) {
            return;
        }
    }

    @Override
    public void executionSkipped(TestIdentifier test, String reason) {
        end(test, TestExecutionResult.aborted(null));
    }

    @Override
    public void executionFinished(TestIdentifier test, TestExecutionResult result) {
        end(test, result);
    }

    private void end(TestIdentifier test, TestExecutionResult result) {
        // An engine fails when it cannot find a test, which says nothing of how that test would end.
        if (!test.getParentId().isPresent()) {
            return;
        }
        hasRun = true;
        Selection selected = byId.get(test.getUniqueId());
        if (selected != null) {
            note(selected, result);
        } else if (test.isTest()) {
            Values.take();
        } else if (result.getStatus() != TestExecutionResult.Status.SUCCESSFUL) {
            for (Selection inside : byId.values()) {
                if (!inside.hasEnded() && inside.key.startsWith(test.getUniqueId())) {
                    note(inside, result);
                }
            }
        }
    }

    private static void note(Selection test, TestExecutionResult result) {
        if (result.getStatus() == TestExecutionResult.Status.SUCCESSFUL) {
            test.passed();
        } else if (result.getStatus() == TestExecutionResult.Status.FAILED) {
            test.failed(result.getThrowable().orElse(null));
        } else {
            test.skipped();
        }
    }
}
