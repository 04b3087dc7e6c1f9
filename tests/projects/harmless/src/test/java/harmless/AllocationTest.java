package harmless;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class AllocationTest {
    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

    private static int helper(int n) {
        return Sums.twice(n);
    }

    private static long bytesOfACall() {
        long before = THREADS.getCurrentThreadAllocatedBytes();
        helper(1);
        return THREADS.getCurrentThreadAllocatedBytes() - before;
    }

    @BeforeAll
    static void warm() {
        bytesOfACall();
    }

    @Test
    void onTheTestsThread() {
        assertEquals(0, bytesOfACall());
    }

    @Test
    void onAnotherThread() {
        assertEquals(0, assertTimeoutPreemptively(Duration.ofMinutes(5), AllocationTest::bytesOfACall));
    }
}
