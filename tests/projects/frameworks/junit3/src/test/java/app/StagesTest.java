package app;

import junit.framework.TestCase;

// is passed: testPasses
// is failed: testFails; testThrows
public class StagesTest extends TestCase {
    @Override
    protected void setUp() {
        Stages.each();
    }

    public void testPasses() {
    }

    public void testFails() {
        assertEquals(2, Stages.divide(2));
    }

    public void testThrows() {
        Stages.divide(0);
    }
}
