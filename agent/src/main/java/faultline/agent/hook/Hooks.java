package faultline.agent.hook;

import faultline.agent.probe.Outcome;
import faultline.agent.probe.Recording;
import faultline.agent.probe.Scope;
import faultline.agent.probe.Scopes;

/** Where patched test frameworks report. Nothing is thrown back at them, since that would fail a test. */
public final class Hooks {
    public static final int APPROACH = 0;
    public static final int PLATFORM_STARTED = 1;
    public static final int PLATFORM_SKIPPED = 2;
    public static final int PLATFORM_FINISHED = 3;
    public static final int JUNIT4_RUNNER_STARTED = 4;
    public static final int JUNIT4_RUNNER_FINISHED = 5;
    public static final int JUNIT4_STARTED = 6;
    public static final int JUNIT4_FAILED = 7;
    public static final int JUNIT4_ABORTED = 8;
    public static final int JUNIT4_IGNORED = 9;
    public static final int JUNIT4_FINISHED = 10;
    public static final int JUNIT3_STARTED = 11;
    public static final int JUNIT3_FAILED = 12;
    public static final int JUNIT3_FINISHED = 13;
    public static final int TESTNG_RUN = 14;
    public static final int SPRING_BUILDING = 15;
    public static final int SPRING_BUILT = 16;
    public static final int SPRING_BUILD_FAILED = 17;
    public static final int SPRING_ASKED = 18;

    private Hooks() {
    }

    /** Gets the patched method's receiver and its first two arguments. */
    public static void on(Object self, Object first, Object second, int event) {
        try {
            // The Platform's engine discovers tests with a dry run. A re-run with that property would pass them all.
            if (event == TESTNG_RUN && Boolean.getBoolean("testng.mode.dryrun")) {
                return;
            }
            if (event != APPROACH && event < SPRING_BUILDING) {
                Launch.snapshot(self);
            }
            if (event == APPROACH) {
                if (!Scopes.insideTest()) {
                    Scopes.approach();
                }
            } else if (event <= PLATFORM_FINISHED) {
                Platform.on(event, self, first, second);
            } else if (event >= SPRING_BUILDING) {
                Spring.on(event, first);
            } else if (event == TESTNG_RUN) {
                TestNg.listenTo(self);
            } else if (!Platform.isRunning()) {
                // Under the Platform, its Vintage engine reports these same tests.
                JUnit4.on(event, self, first, second);
            }
        } catch (Throwable problem) {
            failed(problem);
        }
    }

    static void end(Scope scope, Outcome outcome, String trace) {
        Scopes.end(scope, outcome, trace);
        if (outcome == Outcome.FAILED || outcome == Outcome.RETRIED) {
            Launch.save();
        }
    }

    static void failed(Throwable problem) {
        Recording.gap(Recording.Gap.HOOK_FAILED, Secrets.mask(problem.toString(), 1000));
    }
}
