package faultline.runner;

import faultline.agent.hook.TestNg;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.testng.ITestNGListener;
import org.testng.ITestResult;
import org.testng.TestListenerAdapter;
import org.testng.TestNG;
import org.testng.TestNGException;
import org.testng.xml.XmlClass;
import org.testng.xml.XmlInclude;
import org.testng.xml.XmlSuite;
import org.testng.xml.XmlTest;

/** Runs tests of one class with TestNG. All rows of a data provider run, and only the chosen ones count. */
final class TestNgTests extends TestListenerAdapter {
    private final Map<String, Selection> byName = new HashMap<>();
    private boolean hasRun;

    static void run(Class<?> type, List<Selection> tests) {
        TestNgTests listener = new TestNgTests();
        Set<String> methods = new LinkedHashSet<>();
        for (Selection test : tests) {
            listener.byName.put(test.name, test);
            methods.add(test.name.split("\\[", 2)[0]);
        }
        try {
            listener.run(type, methods);
        } catch (TestNGException dependsOnOthers) {
            listener.hasRun = false;
        }
        // A method that depends on others cannot run alone, and nor can a set-up method.
        if (!listener.hasRun) {
            listener.run(type, Collections.<String>emptySet());
        }
    }

    private void run(Class<?> type, Set<String> methods) {
        List<XmlInclude> included = new ArrayList<>();
        for (String method : methods) {
            included.add(new XmlInclude(method, included.size()));
        }
        XmlClass chosen = new XmlClass(type);
        chosen.setIncludedMethods(included);
        XmlSuite suite = new XmlSuite();
        new XmlTest(suite).setXmlClasses(new ArrayList<>(Collections.singletonList(chosen)));
        TestNG testNg = new TestNG(false);
        testNg.setXmlSuites(new ArrayList<>(Collections.singletonList(suite)));
        testNg.addListener((ITestNGListener) this);
        testNg.run();
    }

    private void end(ITestResult result, Object[] parameters) {
        hasRun = true;
        String method = result.getMethod().getMethodName();
        Selection test = byName.get(method + TestNg.row(result.getTestClass().getName() + "." + method, parameters));
        if (test != null && result.getStatus() == ITestResult.SUCCESS) {
            test.passed();
        } else if (test != null && result.getStatus() == ITestResult.FAILURE) {
            test.failed(result.getThrowable());
        } else if (test != null) {
            test.skipped();
        } else if (result.getMethod().isTest()) {
            Values.take();
        }
    }

    @Override
    public void onTestSuccess(ITestResult result) {
        end(result, result.getParameters());
    }

    @Override
    public void onTestFailure(ITestResult result) {
        end(result, result.getParameters());
    }

    @Override
    public void onTestSkipped(ITestResult result) {
        end(result, result.getParameters());
    }

    @Override
    public void onConfigurationSuccess(ITestResult result) {
        end(result, null);
    }

    @Override
    public void onConfigurationFailure(ITestResult result) {
        end(result, null);
    }
}
