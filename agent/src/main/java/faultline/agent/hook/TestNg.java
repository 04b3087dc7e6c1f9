package faultline.agent.hook;

import faultline.agent.probe.Outcome;
import faultline.agent.probe.Scope;
import faultline.agent.probe.Scopes;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Map;

/** A TestNG listener. It is a proxy, because the listener interfaces differ between versions. */
public final class TestNg implements InvocationHandler {
    /** By {@code ITestResult}. */
    private final Map<Object, Scope> setUps = Collections.synchronizedMap(new IdentityHashMap<>());
    /** Some versions end a test with another result object than they started it with. */
    private final ThreadLocal<Scope> test = new ThreadLocal<>();

    static void listenTo(Object testNg) throws ReflectiveOperationException {
        if (Scopes.insideTest()) {
            return;
        }
        ClassLoader loader = testNg.getClass().getClassLoader();
        Class<?>[] interfaces = {
            Class.forName("org.testng.ITestListener", false, loader),
            Class.forName("org.testng.IInvokedMethodListener", false, loader),
        };
        Class<?> listener = Class.forName("org.testng.ITestNGListener", false, loader);
        Method add = Class.forName("org.testng.TestNG", false, loader).getMethod("addListener", listener);
        add.invoke(testNg, Proxy.newProxyInstance(loader, interfaces, new TestNg()));
    }

    @Override
    public Object invoke(Object proxy, Method method, Object[] arguments) {
        switch (method.getName()) {
            case "equals":
                return proxy == arguments[0];
            case "hashCode":
                return 0;
            case "toString":
                return "faultline";
            case "isEnabled":
                return true;
            default:
                try {
                    on(method.getName(), arguments);
                } catch (Throwable problem) {
                    Hooks.failed(problem);
                }
                return null;
        }
    }

    private void on(String event, Object[] arguments) throws ReflectiveOperationException {
        if (event.endsWith("Invocation")) {
            // The forms with a third argument repeat these.
            if (arguments.length == 2 && Reflect.is(arguments[0], "isConfigurationMethod")) {
                onSetUp(event.startsWith("before"), arguments[1]);
            }
        } else if ("onTestStart".equals(event)) {
            test.set(begin(Scope.Kind.TEST, arguments[0]));
        } else if (event.startsWith("onTest")) {
            Scope scope = test.get() != null ? test.get() : begin(Scope.Kind.TEST, arguments[0]);
            test.remove();
            end(scope, event, arguments[0]);
        }
    }

    private static void end(Scope scope, String event, Object result) throws ReflectiveOperationException {
        if (event.startsWith("onTestFail") && !event.endsWith("WithinSuccessPercentage")) {
            Hooks.end(scope, Outcome.FAILED, Traces.print(Reflect.get(result, "getThrowable")));
        } else if (!"onTestSuccess".equals(event) && Reflect.has(result, "wasRetried")
                && Reflect.is(result, "wasRetried")) {
            Hooks.end(scope, Outcome.RETRIED, Traces.print(Reflect.get(result, "getThrowable")));
        } else if ("onTestSuccess".equals(event)) {
            Scopes.end(scope, Outcome.PASSED, "");
        } else {
            Scopes.end(scope, Outcome.SKIPPED, Traces.reason(Reflect.get(result, "getThrowable")));
        }
    }

    private void onSetUp(boolean begins, Object result) throws ReflectiveOperationException {
        Object method = Reflect.get(result, "getMethod");
        boolean precedesTest = Reflect.is(method, "isBeforeMethodConfiguration");
        if (begins) {
            if (precedesTest && !Scopes.isApproaching() && !Scopes.insideTest()) {
                Scopes.approach();
            } else if (!precedesTest && !Scopes.insideTest()) {
                setUps.put(result, begin(Scope.Kind.SET_UP, result));
            }
            return;
        }
        int failure = 2;
        boolean failed = Reflect.get(result, "getStatus").equals(failure);
        Scope scope = setUps.remove(result);
        if (scope == null && failed) {
            // The test will be skipped, so its set-up fails in its place.
            scope = begin(Scope.Kind.TEST, result);
        }
        if (scope != null) {
            Hooks.end(scope, failed ? Outcome.FAILED : Outcome.PASSED,
                    failed ? Traces.print(Reflect.get(result, "getThrowable")) : "");
        }
    }

    private static Scope begin(Scope.Kind kind, Object result) throws ReflectiveOperationException {
        Object method = Reflect.get(result, "getMethod");
        String className = Reflect.text(Reflect.get(result, "getTestClass"), "getName");
        String name = Reflect.text(method, "getMethodName");
        if (kind == Scope.Kind.TEST) {
            name += row(className + "." + name, (Object[]) Reflect.get(result, "getParameters"));
        }
        boolean isForAll = Reflect.is(method, "isBeforeSuiteConfiguration")
                || Reflect.is(method, "isBeforeTestConfiguration");
        return Scopes.begin(null, isForAll ? Scope.Kind.SUITE_SET_UP : kind, className, name, className + "." + name);
    }

    /** Shows plain values only: another object's toString may be production code, or differ from run to run. */
    public static String row(String test, Object[] parameters) {
        if (parameters == null || parameters.length == 0) {
            return "";
        }
        StringBuilder row = new StringBuilder();
        for (Object value : parameters) {
            boolean isNumber = value instanceof Number && value.getClass().getClassLoader() == null;
            boolean isPlain = isNumber || value == null || value instanceof String || value instanceof Boolean
                    || value instanceof Character;
            String shown = isPlain ? String.valueOf(value) : value instanceof Enum ? ((Enum<?>) value).name() : "_";
            row.append(row.length() == 0 ? "[" : ", ").append(Secrets.maskParameter(test, shown, 100));
        }
        return row.append(']').toString();
    }
}
