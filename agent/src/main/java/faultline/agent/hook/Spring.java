package faultline.agent.hook;

import faultline.agent.probe.CachedSetUp;
import faultline.agent.probe.Outcome;
import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;

/** Spring's test framework, which builds an application context once for all tests that configure it alike. */
final class Spring {
    /** The latest attempt at building each configuration's context. Spring's own cache keeps the keys alive. */
    private static final Map<Object, CachedSetUp> CONTEXTS = Collections.synchronizedMap(new WeakHashMap<>());

    private Spring() {
    }

    static void on(int event, Object configuration) {
        if (event == Hooks.SPRING_BUILDING) {
            // The key must be the object that Spring is about to keep, and not an equal one that it has dropped.
            CONTEXTS.remove(configuration);
            CONTEXTS.put(configuration, CachedSetUp.begin());
            return;
        }
        CachedSetUp context = CONTEXTS.get(configuration);
        if (context == null) {
            return;
        }
        if (event == Hooks.SPRING_ASKED) {
            context.use();
        } else {
            context.end(event == Hooks.SPRING_BUILT ? Outcome.PASSED : Outcome.FAILED);
        }
    }
}
