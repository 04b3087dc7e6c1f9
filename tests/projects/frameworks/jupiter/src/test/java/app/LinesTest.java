package app;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import org.junit.jupiter.api.Test;

// is passed: loops; implicitExceptions; keepsFramesValid; seesNoNewMembers
// is failed: throwsMidway; wrapsTheException; acrossModules; failsInItsSecondStep
class LinesTest {
    @Test
    void loops() {
        assertEquals(499500, Lines.sum(1000));
    }

    @Test
    void takesTheFirstBranch() {
        assertEquals(0, Branches.choose(1));
    }

    @Test
    void takesTheSecondBranch() {
        assertEquals(4, Branches.choose(2));
    }

    @Test
    void throwsMidway() {
        new Lines().length(null);
    }

    @Test
    void wrapsTheException() {
        new Lines().wrapped();
    }

    @Test
    void implicitExceptions() {
        assertThrows(IndexOutOfBoundsException.class, () -> Lines.implicit(new int[0], 0, null, ""));
        assertThrows(ArithmeticException.class, () -> Lines.implicit(new int[1], 0, null, ""));
        assertThrows(NullPointerException.class, () -> Lines.implicit(new int[1], 1, null, ""));
        assertThrows(ClassCastException.class, () -> Lines.implicit(new int[1], 1, new Lines(), ""));
    }

    @Test
    void keepsFramesValid() {
        assertEquals("wide", new Lines().frames(true, 1).toString());
        Comparable<Lines> bridged = new Lines();
        assertEquals(0, bridged.compareTo(null));
    }

    @Test
    void seesNoNewMembers() {
        assertEquals(1, Lines.class.getDeclaredFields().length);
        assertEquals(7, Lines.class.getDeclaredMethods().length);
    }

    @Test
    void acrossModules() {
        assertEquals(4, core.Shared.twice(2));
    }

    @Test
    void failsInItsSecondStep() {
        assertEquals(2, Steps.first(2));
        int unrelated = Integer.parseInt("3");
        assertEquals(unrelated, Steps.second());
    }
}
