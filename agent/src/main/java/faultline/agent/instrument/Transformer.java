package faultline.agent.instrument;

import faultline.agent.probe.Probes;
import faultline.agent.probe.Recording;
import faultline.agent.probe.Recording.Gap;
import java.io.IOException;
import java.lang.instrument.ClassFileTransformer;
import java.security.ProtectionDomain;
import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;

/**
 * Puts probes into the project's classes and hooks into test frameworks as they load.
 *
 * <p>It does not take part in retransformation, so the JVM keeps its output when Mockito rewrites a class.
 */
public final class Transformer implements ClassFileTransformer {
    private final Map<ClassLoader, Boolean> seesProbes = Collections.synchronizedMap(new WeakHashMap<>());
    private volatile Instrumenter instrumenter;

    /** Null stops the instrumenting. */
    public void watch(Project project) {
        // Loads the table now: a class that the transformer needs must not be first loaded through it.
        Patches.covers("");
        instrumenter = project == null ? null : new Instrumenter(project);
    }

    /** Whether it would have changed the class. */
    boolean wants(Class<?> type) {
        Instrumenter current = instrumenter;
        if (current == null || type.isArray()) {
            return false;
        }
        String name = Bytecode.internalName(type);
        return Patches.covers(name) || type.getClassLoader() != null && current.project.outputOf(name, null) != null;
    }

    @Override
    public byte[] transform(ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] bytes) {
        Instrumenter current = instrumenter;
        if (name == null || current == null) {
            return null;
        }
        try {
            if (Patches.covers(name)) {
                return loader == null || seesProbes(loader) ? Patches.apply(name, bytes) : null;
            }
            Output output = loader == null ? null : current.project.outputOf(name, domain);
            if (output == null) {
                return null;
            }
            if (!seesProbes(loader)) {
                Recording.gap(Gap.ISOLATED_CLASS, name.replace('/', '.'));
                return null;
            }
            if (current.project.isOtherVersion(output, name, domain)) {
                Recording.gap(Gap.OTHER_VERSION, name.replace('/', '.'));
                return null;
            }
            return current.instrument(output, name, bytes);
        } catch (IOException | RuntimeException | LinkageError | VirtualMachineError problem) {
            Recording.gap(Gap.UNREADABLE_CLASS, name.replace('/', '.'));
            return null;
        }
    }

    private boolean seesProbes(ClassLoader loader) {
        Boolean sees = seesProbes.get(loader);
        if (sees == null) {
            try {
                sees = Class.forName(Probes.class.getName(), false, loader) == Probes.class;
            } catch (ClassNotFoundException | LinkageError hidden) {
                sees = false;
            }
            seesProbes.put(loader, sees);
        }
        return sees;
    }
}
