package harmless;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.Test;

class RecursionTest {
    /** A plain JVM has room for about 19,000 such frames in each megabyte. */
    static final int FRAMES_PER_MEGABYTE = 15_000;

    static void assertFits(int depth) {
        for (int round = 0; round < 100; round++) {
            Sums.upTo(100);
        }
        assertEquals((int) (depth * (depth + 1L) / 2), Sums.upTo(depth));
    }

    @Test
    void onTheMainThread() {
        assertFits(FRAMES_PER_MEGABYTE);
    }

    @Test
    void onPoolThreads() throws Exception {
        ExecutorService pool = Executors.newSingleThreadExecutor();
        pool.submit(() -> assertFits(FRAMES_PER_MEGABYTE)).get();
        pool.shutdown();
        CompletableFuture.runAsync(() -> assertFits(FRAMES_PER_MEGABYTE)).get();
    }

    @Test
    void endlessRecursionStillOverflows() {
        assertThrows(StackOverflowError.class, () -> Sums.upTo(-1));
    }
}
