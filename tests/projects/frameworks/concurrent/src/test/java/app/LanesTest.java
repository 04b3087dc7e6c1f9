package app;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

// is passed: left
// is failed: right
class LanesTest {
    /** Opens only while both tests are running. */
    private static final CyclicBarrier BOTH = new CyclicBarrier(2);
    private static final ExecutorService POOL = Executors.newSingleThreadExecutor();
    private static final ScheduledExecutorService TIMER = Executors.newSingleThreadScheduledExecutor();

    @BeforeAll
    static void prepare() {
        Lanes.prepare();
    }

    @Test
    void left() throws Exception {
        assertEquals(0, drive(0));
    }

    @Test
    void right() throws Exception {
        assertEquals(0, drive(1));
    }

    private static int drive(int lane) throws Exception {
        BOTH.await(60, TimeUnit.SECONDS);
        for (int round = 0; round < 1000; round++) {
            Lanes.own(lane);
        }
        Thread thread = new Thread(() -> Lanes.elsewhere(lane));
        thread.start();
        thread.join();
        POOL.submit(() -> Lanes.elsewhere(lane)).get();
        TIMER.schedule(() -> Lanes.elsewhere(lane), 1, TimeUnit.MILLISECONDS).get();
        CompletableFuture.supplyAsync(() -> Lanes.elsewhere(lane), POOL).get();
        CountDownLatch done = new CountDownLatch(1);
        ForkJoinPool.commonPool().execute(() -> {
            Lanes.elsewhere(lane);
            done.countDown();
        });
        done.await();
        BOTH.await(60, TimeUnit.SECONDS);
        return lane;
    }
}
