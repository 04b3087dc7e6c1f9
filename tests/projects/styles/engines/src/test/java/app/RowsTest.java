package app;

import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

// is passed: fits[1] ([1] 2 people)
// is failed: fits[2] ([2] 6 people)
@ParameterizedClass(name = "[{index}] {0} people")
@ValueSource(ints = {2, 6})
class RowsTest {
    @Parameter
    int people;

    @Test
    void fits() {
        assertTrue(Lift.carries(people));
    }
}
