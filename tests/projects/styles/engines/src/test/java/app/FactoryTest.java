package app;

import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.DynamicContainer.dynamicContainer;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.util.List;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.TestFactory;

// is passed: loads[1][1] (pairs > fit)
// is failed: loads[2][1] (crowds > fit)
class FactoryTest {
    @TestFactory
    List<DynamicNode> loads() {
        return List.of(group("pairs", 2), group("crowds", 6));
    }

    private static DynamicNode group(String name, int people) {
        return dynamicContainer(name, List.of(dynamicTest("fit", () -> assertTrue(Lift.carries(people)))));
    }
}
