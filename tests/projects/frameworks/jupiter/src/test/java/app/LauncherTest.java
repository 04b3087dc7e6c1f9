package app;

import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import org.junit.jupiter.api.Disabled;
import org.junit.jupiter.api.Test;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

// is passed: startsALauncher
class LauncherTest {
    @Test
    void startsALauncher() {
        LauncherFactory.create().execute(LauncherDiscoveryRequestBuilder.request()
                .selectors(selectClass(Subject.class))
                .configurationParameter("junit.jupiter.conditions.deactivate", "org.junit.*DisabledCondition")
                .build());
    }

    /** Meant to fail, and only inside the launcher above. */
    @Disabled
    static class Subject {
        @Test
        void subject() {
            Stages.nested();
            throw new AssertionError();
        }
    }
}
