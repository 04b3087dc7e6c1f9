package inn;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.File;
import org.junit.jupiter.api.Test;

class StallTest {
    /** Fails at once in the build. A re-run says that it has begun, and never ends. */
    @Test
    void stalls() throws Exception {
        String counts = System.getenv("COUNTS_OF_TEST");
        if (!new File(counts, "built").createNewFile()) {
            new File(counts, "stalling").createNewFile();
            Thread.sleep(600_000);
        }
        assertEquals(1, new Bill().room(1));
    }
}
