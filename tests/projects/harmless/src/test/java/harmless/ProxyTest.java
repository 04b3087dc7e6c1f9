package harmless;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.lang.reflect.Proxy;
import java.util.function.IntSupplier;
import org.junit.jupiter.api.Test;

/** A proxy, like a mock, uses the JDK's classes for modules. Those first load while the agent patches Thread. */
class ProxyTest {
    @Test
    void aProxyCanBeMade() {
        Class<?>[] interfaces = {IntSupplier.class};
        Object proxy = Proxy.newProxyInstance(getClass().getClassLoader(), interfaces, (self, method, arguments) -> 7);
        assertEquals(7, ((IntSupplier) proxy).getAsInt());
    }
}
