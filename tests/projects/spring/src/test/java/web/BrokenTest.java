package web;

import org.junit.jupiter.api.Test;
import org.springframework.test.context.ActiveProfiles;
import org.springframework.test.context.junit.jupiter.SpringJUnitConfig;

// is failed: triesToLoad; isRefusedAnotherTry
@SpringJUnitConfig(Rates.class)
@ActiveProfiles("broken")
class BrokenTest {
    @Test
    void triesToLoad() {
    }

    @Test
    void isRefusedAnotherTry() {
    }
}
