package app;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Disabled;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

// is passed: outer; inner; adds[1]; subtracts[1]; subtracts[2]; dynamic[1] (made)
// is failed: adds[2]
// is skipped: disabled; assumes
class StagesTest {
    @BeforeAll
    static void prepare() {
        Stages.once();
    }

    @Test
    void outer() {
    }

    @Nested
    class Inside {
        @BeforeEach
        void prepare() {
            Stages.each();
        }

        @Test
        void inner() {
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void adds(int value) {
        assertEquals(value, Stages.add(value));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void subtracts(int value) {
        Stages.add(value);
    }

    @TestFactory
    Stream<DynamicTest> dynamic() {
        return Stream.of(DynamicTest.dynamicTest("made", () -> { }));
    }

    @Test
    @Disabled
    void disabled() {
    }

    @Test
    void assumes() {
        assumeTrue(false);
    }
}
