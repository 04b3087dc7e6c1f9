package harmless;

import static org.junit.jupiter.api.Assertions.assertNull;

import java.lang.reflect.Field;
import org.junit.jupiter.api.Test;

class LeakTest {
    @Test
    void aNewThreadHasNoThreadLocals() throws Exception {
        Field inherited = Thread.class.getDeclaredField("inheritableThreadLocals");
        inherited.setAccessible(true);
        assertNull(inherited.get(new Thread()));
    }
}
