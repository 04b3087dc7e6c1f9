package unforked;

import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;

// is passed: runsInsideMaven
class InsideTest {
    @Test
    void runsInsideMaven() {
        assertTrue(Inside.isMaven());
    }
}
