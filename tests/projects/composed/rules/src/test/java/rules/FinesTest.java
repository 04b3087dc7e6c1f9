package rules;

import static org.junit.Assert.assertEquals;

import org.junit.Test;

public class FinesTest {
    @Test
    public void sameDay() {
        assertEquals(0, Fines.after(0));
    }
}
