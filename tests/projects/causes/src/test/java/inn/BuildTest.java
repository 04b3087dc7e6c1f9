package inn;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import org.junit.jupiter.api.Test;

/** Only the build tool can undo what breaks these. */
class BuildTest {
    @Test
    void hasTheBuildsSettings() throws Exception {
        assertEquals("Anchor 3", Desk.setting("name") + " " + System.getProperty("inn.floors"));
        assertDoesNotThrow(() -> Class.forName("org.apache.commons.lang3.IntegerRange"));
    }
}
