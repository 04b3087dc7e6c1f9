package forks;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

// is flaky: passesTheSecondTime
// is failed: failsEveryTime
class RetriedTest {
    private static int attempts;

    @Test
    void passesTheSecondTime() {
        assertEquals(2, ++attempts);
    }

    @Test
    void failsEveryTime() {
        assertEquals(2, Parts.one());
    }
}
