package harmless;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.lang.management.ManagementFactory;
import java.util.List;
import org.junit.jupiter.api.Test;

class OwnOptionsTest {
    @Test
    void theBuildsStackIsTheBaseline() {
        RecursionTest.assertFits(16 * RecursionTest.FRAMES_PER_MEGABYTE);
    }

    @Test
    void theCompilerHasTheBuildsOptionsOnly() {
        List<String> options = ManagementFactory.getRuntimeMXBean().getInputArguments();
        assertEquals(
                List.of("-XX:CompileCommand=quiet", "-XX:+DontCompileHugeMethods"),
                options.stream().filter(option -> option.matches("-XX:.*Compile.*")).toList());
    }
}
