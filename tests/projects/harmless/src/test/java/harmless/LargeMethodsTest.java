package harmless;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import java.lang.management.ManagementFactory;
import org.junit.jupiter.api.Test;

class LargeMethodsTest {
    /** The optimising compiler crashes on some such methods. */
    @Test
    void hugeMethodsStayInterpreted() {
        assertFalse(ManagementFactory.getRuntimeMXBean().getInputArguments().contains("-XX:-DontCompileHugeMethods"));
        assertEquals(1, Large.huge(7));
    }

    @Test
    void nearTheCompilersLimit() {
        assertEquals(1, Large.calls(-1));
        assertEquals(1, Large.branches(7));
    }
}
