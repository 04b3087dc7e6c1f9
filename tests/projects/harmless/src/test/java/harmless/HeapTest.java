package harmless;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.IntSupplier;
import org.junit.jupiter.api.Test;

class HeapTest {
    private static final int CLASSES = 20_000;

    private static long liveBytes() {
        System.gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    }

    /** Leaves the figure in a file, to be compared between a plain build and a recorded one. */
    @Test
    void loadsManySmallClasses() throws Exception {
        Path folder = Path.of("target/classes/harmless");
        // Copying a class file is far quicker than compiling.
        String pattern = Files.readString(folder.resolve("Small00000.class"), ISO_8859_1);
        long before = liveBytes();
        for (int index = 1; index <= CLASSES; index++) {
            String name = String.format("Small%05d", index);
            Files.writeString(folder.resolve(name + ".class"), pattern.replace("Small00000", name), ISO_8859_1);
            Object small = Class.forName("harmless." + name).getConstructor().newInstance();
            assertEquals(1, ((IntSupplier) small).getAsInt());
        }
        Files.writeString(Path.of("heap.txt"), Long.toString(liveBytes() - before));
    }
}
