package app;

import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

// is failed: (class set-up)
class BrokenSetUpTest {
    @BeforeAll
    static void connect() {
        Stages.broken();
    }

    @Test
    void neverStarts() {
    }
}
