package crowd;

import static org.junit.Assert.assertEquals;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.TimeUnit;
import org.junit.Test;
import org.junit.runner.RunWith;
import org.junit.runners.Parameterized;
import org.junit.runners.model.RunnerScheduler;

// is passed: enters[1]; enters[10]
@RunWith(TurnstileTest.InWaves.class)
public class TurnstileTest {
    private static final int WAVE = 5;
    private static final CyclicBarrier TOGETHER = new CyclicBarrier(WAVE);

    @Parameterized.Parameter
    public int row;

    @Parameterized.Parameters(name = "{0}")
    public static List<Integer> rows() {
        return List.of(1, 2, 3, 4, 5, 6, 7, 8, 9, 10);
    }

    @Test
    public void enters() throws Exception {
        TOGETHER.await(60, TimeUnit.SECONDS);
        assertEquals(row * 100, Turnstile.admit(row * 100, 1, new int[1]));
        TOGETHER.await(60, TimeUnit.SECONDS);
    }

    /** Runs each row on a thread of its own. A wave's threads end before the next wave starts. */
    public static class InWaves extends Parameterized implements RunnerScheduler {
        private final List<Thread> wave = new ArrayList<>();

        public InWaves(Class<?> type) throws Throwable {
            super(type);
            setScheduler(this);
        }

        @Override
        public void schedule(Runnable row) {
            Thread thread = wave.isEmpty() ? new Turnstile.Numbered(row) : new Thread(row);
            wave.add(thread);
            thread.start();
            if (wave.size() == WAVE) {
                finished();
            }
        }

        @Override
        public void finished() {
            try {
                while (!wave.isEmpty()) {
                    wave.remove(0).join();
                }
            } catch (InterruptedException interrupted) {
                throw new IllegalStateException(interrupted);
            }
        }
    }
}
