package crash;

import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

// is passed: aSurvivor
@TestMethodOrder(MethodOrderer.MethodName.class)
class CrashTest {
    @BeforeAll
    static void prepare() {
        Machine.prepare();
    }

    @Test
    void aSurvivor() {
    }

    @Test
    void halts() {
        Machine.halt();
    }
}
