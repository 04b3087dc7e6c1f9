package app;

import static org.junit.Assert.assertEquals;

import mockit.Mock;
import mockit.MockUp;
import mockit.Mocked;
import org.junit.Test;

// is passed: isMocked; isPartlyFaked
// is failed: isReal
public class AlarmTest {
    @Test
    public void isMocked(@Mocked Alarm alarm) {
        assertEquals(0, alarm.ring());
    }

    @Test
    public void isPartlyFaked() {
        new MockUp<Alarm>() {
            @Mock
            int volume() {
                return 5;
            }
        };
        assertEquals(10, new Alarm().ring());
    }

    @Test
    public void isReal() {
        assertEquals(7, new Alarm().ring());
    }
}
