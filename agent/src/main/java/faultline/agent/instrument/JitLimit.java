package faultline.agent.instrument;

import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.ClassReader;

/**
 * HotSpot never compiles a method of more than 8,000 bytes. One that probes took past that size would run many times
 * slower, and its tests could time out.
 */
final class JitLimit {
    private static final int LARGEST_COMPILED = 8000;

    private JitLimit() {
    }

    /** The methods, by name and descriptor, that the JVM would compile in {@code before} but not in {@code after}. */
    static List<String> crossedBy(byte[] before, byte[] after) {
        List<String> crossed = new ArrayList<>(0);
        if (after.length <= LARGEST_COMPILED) {
            return crossed;
        }
        Map<String, Integer> sizesBefore = codeSizes(before);
        for (Map.Entry<String, Integer> method : codeSizes(after).entrySet()) {
            // A static initialiser runs only once.
            if (method.getValue() > LARGEST_COMPILED && sizesBefore.get(method.getKey()) <= LARGEST_COMPILED
                    && !method.getKey().startsWith("<clinit>")) {
                crossed.add(method.getKey());
            }
        }
        return crossed.isEmpty() || isInForce() ? crossed : new ArrayList<>(0);
    }

    private static boolean isInForce() {
        try {
            List<String> options = ManagementFactory.getRuntimeMXBean().getInputArguments();
            return options.lastIndexOf("-XX:-DontCompileHugeMethods")
                    <= options.lastIndexOf("-XX:+DontCompileHugeMethods");
        } catch (LinkageError | SecurityException withoutJavaManagement) {
            return true;
        }
    }

    /** ASM does not tell a method's size, so this walks the class file (JVM specification, 4.1 to 4.7). */
    private static Map<String, Integer> codeSizes(byte[] bytes) {
        ClassReader reader = Bytecode.reader(bytes);
        char[] buffer = new char[reader.getMaxStringLength()];
        Map<String, Integer> sizes = new HashMap<>();
        // Past the flags, the class, its superclass and its interfaces.
        int at = reader.header + 8 + 2 * reader.readUnsignedShort(reader.header + 6);
        // Fields and then methods, which have the same layout.
        for (int table = 0; table < 2; table++) {
            int members = reader.readUnsignedShort(at);
            for (at += 2; members > 0; members--) {
                String member = reader.readUTF8(at + 2, buffer) + reader.readUTF8(at + 4, buffer);
                int attributes = reader.readUnsignedShort(at + 6);
                for (at += 8; attributes > 0; attributes--) {
                    if ("Code".equals(reader.readUTF8(at, buffer))) {
                        sizes.put(member, reader.readInt(at + 10));
                    }
                    at += 6 + reader.readInt(at + 2);
                }
            }
        }
        return sizes;
    }
}
