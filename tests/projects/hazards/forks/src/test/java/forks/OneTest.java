package forks;

import org.junit.jupiter.api.Test;

// is passed: inOneFork
class OneTest {
    @Test
    void inOneFork() {
        Parts.one();
    }
}
