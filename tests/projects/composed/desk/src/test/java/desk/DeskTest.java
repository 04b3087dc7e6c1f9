package desk;

import static org.junit.Assert.assertEquals;

import org.junit.Test;

// is passed: early
// is failed: late
public class DeskTest {
    @Test
    public void early() {
        assertEquals(0, Desk.charge(3));
    }

    @Test
    public void late() {
        assertEquals(60, Desk.charge(20));
    }
}
