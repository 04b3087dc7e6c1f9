package app;

import org.testng.annotations.BeforeClass;
import org.testng.annotations.Test;

// is failed: connect
public class UnpreparedTest {
    @BeforeClass
    public void connect() {
        Stages.broken();
    }

    @Test
    public void neverStarts() {
    }
}
