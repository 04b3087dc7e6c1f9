package modular;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;

// is passed: runsOnTheModulePath; countsPastTheIntegers; fitsASmallHeap[5000]
class NamedTest {
    @Test
    void runsOnTheModulePath() {
        assertEquals("modular", Named.module());
    }

    @Test
    void countsPastTheIntegers() {
        assertEquals(2_147_483_650L, Named.count(2_147_483_650L));
    }

    @RepeatedTest(5000)
    void fitsASmallHeap() {
        assertEquals(2, Named.tiny(1));
    }
}
