package faultline.runner;

import java.util.Enumeration;
import java.util.List;
import junit.framework.TestFailure;
import junit.framework.TestResult;
import junit.framework.TestSuite;

/** Runs tests of one class where JUnit 3 is all that the project has. */
final class JUnit3Tests {
    private JUnit3Tests() {
    }

    static void run(Class<?> type, List<Selection> tests) {
        for (Selection test : tests) {
            TestResult result = new TestResult();
            TestSuite.createTest(type, test.name).run(result);
            Enumeration<TestFailure> failures = result.errorCount() > 0 ? result.errors() : result.failures();
            if (failures.hasMoreElements()) {
                test.failed(failures.nextElement().thrownException());
            }
            test.passed();
        }
    }
}
