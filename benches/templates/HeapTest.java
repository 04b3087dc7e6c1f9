import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Paths;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.RepetitionInfo;

class HeapTest {
    @RepeatedTest(50_000)
    void sums(RepetitionInfo info) throws IOException {
        assertEquals(55, Work.sumUpTo(10));
        int tests = info.getCurrentRepetition();
        if (tests == 5_000 || tests == 50_000) {
            System.gc();
            long live = Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
            Files.write(Paths.get("target", "heap-" + tests), Long.toString(live).getBytes(StandardCharsets.UTF_8));
        }
    }
}
