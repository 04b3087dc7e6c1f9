package app;

import static org.junit.Assert.assertEquals;
import static org.junit.Assume.assumeTrue;

import org.junit.BeforeClass;
import org.junit.Ignore;
import org.junit.Test;

// is passed: timesOut
// is failed: acrossModules
// is skipped: ignored; assumes
public class StagesTest {
    public StagesTest() {
        Stages.constructed();
    }

    @BeforeClass
    public static void prepare() {
        Stages.once();
    }

    @Test
    public void acrossModules() {
        assertEquals(4, core.Shared.twice(2));
    }

    @Test(timeout = 60_000)
    public void timesOut() {
        Stages.onAnotherThread();
    }

    @Test
    @Ignore
    public void ignored() {
    }

    @Test
    public void assumes() {
        assumeTrue(false);
    }
}
