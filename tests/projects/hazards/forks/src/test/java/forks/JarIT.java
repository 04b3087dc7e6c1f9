package forks;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;
import tools.Service;

// is passed: usesAnotherModulesJar
class JarIT {
    @Test
    void usesAnotherModulesJar() {
        assertTrue(Service.class.getProtectionDomain().getCodeSource().getLocation().getPath().endsWith(".jar"));
        assertEquals(5, Service.inJar() + Parts.one());
    }
}
