package inn;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.nio.file.StandardOpenOption;
import java.util.SplittableRandom;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class DeskTest {
    @Test
    @Order(1)
    void speaksFrench() {
        Desk.language = "fr";
    }

    @Test
    @Order(2)
    void locksUp() throws Exception {
        assertTrue(new File("target/locked").createNewFile());
    }

    @Test
    void speaksEnglish() {
        assertEquals("en", Desk.language);
    }

    @Test
    void isOpen() {
        assertFalse(new File("target/locked").exists());
    }

    /** Fails in the build, and after that as a seeded generator decides. */
    @ParameterizedTest
    @ValueSource(ints = {10, 50, 90})
    void byChance(int percent) throws Exception {
        long run = countRun("chance-" + percent);
        assertFalse(run == 1 || new SplittableRandom(run).nextInt(100) < percent);
    }

    @Test
    void everyOtherTime() throws Exception {
        assertTrue(countRun("alternating") % 2 == 0);
    }

    private static long countRun(String name) throws Exception {
        Path count = Paths.get(System.getenv("COUNTS_OF_TEST"), name);
        Files.write(count, new byte[1], StandardOpenOption.CREATE, StandardOpenOption.APPEND);
        return Files.size(count);
    }
}
