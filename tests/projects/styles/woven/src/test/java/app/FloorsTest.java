package app;

import static org.junit.Assert.assertEquals;

import org.junit.Test;

// is passed: isLeftAlone; isCapped; isRaised
public class FloorsTest {
    @Test
    public void isLeftAlone() {
        assertEquals(2, Floors.above(1));
    }

    @Test
    public void isCapped() {
        assertEquals(9, Floors.above(9));
    }

    @Test
    public void isRaised() {
        assertEquals(0, Floors.below(0));
    }
}
