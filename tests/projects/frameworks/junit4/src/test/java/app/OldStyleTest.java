package app;

import junit.framework.TestCase;

// is failed: testOldStyle
public class OldStyleTest extends TestCase {
    public void testOldStyle() {
        Stages.old();
        fail("as it should");
    }
}
