package tools;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.mockito.Mockito.doReturn;
import static org.mockito.Mockito.mockStatic;
import static org.mockito.Mockito.spy;

import java.util.function.IntSupplier;
import org.junit.jupiter.api.Test;
import org.mockito.MockedStatic;

// is passed: spies; mocksStatics; keepsItsArgLine; loadsFromMemory; loadsOtherBytes; loadsInIsolation
// is failed: runsHugeAndGeneratedCode
class ToolsTest {
    @Test
    void spies() {
        Service service = spy(new Service());
        doReturn(7).when(service).stubbed();
        assertEquals(8, service.real() + service.stubbed());
    }

    @Test
    void mocksStatics() {
        try (MockedStatic<Service> mocked = mockStatic(Service.class)) {
            assertEquals(0, Service.fixed());
        }
        assertEquals(3, Service.fixed());
    }

    @Test
    void takesTheFirstBranch() {
        assertEquals(2, Branches.choose(1));
    }

    @Test
    void takesTheSecondBranch() {
        assertEquals(3, Branches.choose(2));
    }

    @Test
    void keepsItsArgLine() {
        assertEquals("kept", System.getProperty("from.argLine"));
        assertTrue(Runtime.getRuntime().maxMemory() <= 256 << 20);
    }

    /** As from a nested jar: no code source names the build's folders. */
    @Test
    void loadsFromMemory() throws Exception {
        assertEquals(11, new Loader(null).plugin("as compiled").getAsInt());
        assertEquals(11, new Loader(null).plugin("as compiled").getAsInt());
    }

    /** As PowerMock does. */
    @Test
    void loadsOtherBytes() throws Exception {
        assertEquals(11, new Loader(null).plugin("as rewrote!").getAsInt());
    }

    /** As OSGi does. */
    @Test
    void loadsInIsolation() throws Exception {
        assertEquals(11, new Loader("sun.").plugin("as compiled").getAsInt());
    }

    @Test
    void runsHugeAndGeneratedCode() {
        assertEquals(0, Huge.method(1) + Huge.neighbour() + Parser.parse() + new Service().fromLombok());
    }

    private static final class Loader extends ClassLoader {
        private final String hidden;

        Loader(String hidden) {
            super(null);
            this.hidden = hidden;
        }

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (hidden != null && name.startsWith(hidden)) {
                throw new ClassNotFoundException(name);
            }
            return super.loadClass(name, resolve);
        }

        IntSupplier plugin(String text) throws Exception {
            String compiled = new String(ToolsTest.class.getResourceAsStream("Plugin.class").readAllBytes(), ISO_8859_1);
            byte[] bytes = compiled.replace("as compiled", text).getBytes(ISO_8859_1);
            return (IntSupplier) defineClass("tools.Plugin", bytes, 0, bytes.length).getConstructor().newInstance();
        }
    }
}
