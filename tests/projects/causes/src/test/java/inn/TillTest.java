package inn;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class TillTest {
    @Test
    void ignoresSpaces() {
        assertEquals(15, new Till().logIn(" Ann "));
    }

    @Test
    void logsIn() {
        assertEquals(15, new Till().logIn("Eve"));
    }
}
