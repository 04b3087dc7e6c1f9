package app;

import org.junit.BeforeClass;
import org.junit.Test;

// is failed: (class set-up)
public class BrokenSetUpTest {
    @BeforeClass
    public static void connect() {
        Stages.broken();
    }

    @Test
    public void neverStarts() {
    }
}
