package app;

import org.junit.jupiter.api.Test;

// is passed: plain
// is failed: failsWithItsOwnMessage
class ConstructorTest {
    ConstructorTest() {
        Stages.constructed();
    }

    @Test
    void plain() {
    }

    @Test
    void failsWithItsOwnMessage() {
        throw new Stages.Refusal();
    }
}
