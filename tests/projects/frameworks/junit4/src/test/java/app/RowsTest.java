package app;

import static org.junit.Assert.assertEquals;

import org.junit.Test;
import org.junit.runner.RunWith;
import org.junit.runners.Parameterized;

// is passed: rows[0]
// is failed: rows[1]
@RunWith(Parameterized.class)
public class RowsTest {
    @Parameterized.Parameter
    public int value;

    @Parameterized.Parameters
    public static Object[] values() {
        return new Object[] {1, 2};
    }

    @org.junit.Before
    public void prepare() {
        Stages.row();
    }

    @Test
    public void rows() {
        assertEquals(value, Stages.add(value));
    }
}
