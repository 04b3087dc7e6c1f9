package app;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class Member {
    private static final ExecutorService SERVER = Executors.newSingleThreadExecutor();

    @BeforeAll
    static void start() throws Exception {
        SERVER.submit(() -> { }).get();
    }

    @AfterAll
    static void stop() {
        SERVER.shutdown();
    }

    @Test
    void asksTheSharedThread() throws Exception {
        SERVER.submit(Lift::serve).get();
    }

    @Test
    void staysOnItsThread() {
        Lift.idle();
    }
}
