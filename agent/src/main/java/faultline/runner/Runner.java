package faultline.runner;

import faultline.agent.fence.Fence;
import faultline.agent.hook.Traces;
import faultline.json.Json;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Runs chosen tests on request, in a JVM that the binary launched as the build did. docs/proof.md has the method. */
public final class Runner {
    private static final ValueProbes VALUE_PROBES = new ValueProbes();

    private Runner() {
    }

    public static void premain(String option, Instrumentation instrumentation) throws UnmodifiableClassException {
        FencePatches.install(instrumentation);
        instrumentation.addTransformer(VALUE_PROBES);
    }

    public static void main(String[] arguments) throws IOException {
        Channel channel = Channel.open();
        Request setUp = channel.next();
        Fence.Limits limits = new Fence.Limits();
        limits.refuses = setUp.has("fenced");
        limits.scratch = setUp.one("scratch");
        limits.checkout = setUp.one("checkout");
        limits.temporary = setUp.all("temporary");
        limits.closed = setUp.all("closed");
        Fence.raise(limits);
        Isolation isolation = new Isolation(setUp);
        while (true) {
            Request trial = channel.next();
            if (!trial.has("again")) {
                VALUE_PROBES.watch(trial.all("watch"));
                isolation.renew();
            }
            channel.answer(run(trial, isolation.loader()));
        }
    }

    private static Json run(Request trial, ClassLoader loader) {
        List<Selection> tests = new ArrayList<>();
        for (int at = 0; at < trial.all("key").size(); at++) {
            tests.add(new Selection(trial.all("class").get(at), trial.all("name").get(at), trial.all("key").get(at)));
        }
        Json answer = new Json();
        // Class by class, since a framework would choose its own order for several.
        int from = 0;
        for (int to = 1; to <= tests.size(); to++) {
            if (to == tests.size() || !tests.get(to).className.equals(tests.get(from).className)) {
                Thread.currentThread().setContextClassLoader(loader);
                try {
                    runClass(tests.subList(from, to), loader, trial.has("watch"));
                } catch (Throwable problem) {
                    answer.put("problem", Traces.print(problem));
                }
                from = to;
            }
        }
        List<Json> results = new ArrayList<>();
        for (Selection test : tests) {
            results.add(test.result());
        }
        return answer.put("results", results).put("refused", drain(Fence.REFUSED))
                .put("written", drain(Fence.WRITTEN)).put("read", drain(Fence.READ));
    }

    /** Each hook of the recording gives its keys a form of their own. */
    private static void runClass(List<Selection> tests, ClassLoader loader, boolean oneAtATime) throws Exception {
        Selection first = tests.get(0);
        if (first.key.startsWith("[engine:")) {
            PlatformTests.run(tests, oneAtATime);
        } else if (first.key.equals(first.className + "." + first.name)) {
            TestNgTests.run(Class.forName(first.className, false, loader), tests);
        } else if (loader.getResource("org/junit/runner/Request.class") != null) {
            JUnit4Tests.run(Class.forName(first.className, false, loader), tests);
        } else {
            JUnit3Tests.run(Class.forName(first.className, false, loader), tests);
        }
    }

    private static List<String> drain(Set<String> noted) {
        List<String> taken = new ArrayList<>(noted);
        noted.removeAll(taken);
        return taken;
    }
}
