package faultline.agent.instrument;

import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.security.ProtectionDomain;
import java.util.HashSet;
import java.util.Set;

/**
 * Has the {@link Transformer} catch up on classes that an earlier agent loaded, as JMockit's does with JUnit 4. It
 * stays installed, or another agent's retransformation would undo its work.
 */
public final class LoadedEarlier implements ClassFileTransformer {
    private final Transformer transformer;
    private final Set<Class<?>> missed = new HashSet<>();

    private LoadedEarlier(Transformer transformer) {
        this.transformer = transformer;
    }

    public static void install(Instrumentation instrumentation, Transformer transformer)
            throws UnmodifiableClassException {
        LoadedEarlier catchUp = new LoadedEarlier(transformer);
        for (Class<?> type : instrumentation.getAllLoadedClasses()) {
            if (transformer.wants(type) && instrumentation.isModifiableClass(type)) {
                catchUp.missed.add(type);
            }
        }
        if (!catchUp.missed.isEmpty()) {
            instrumentation.addTransformer(catchUp, true);
            instrumentation.retransformClasses(catchUp.missed.toArray(new Class<?>[0]));
        }
    }

    @Override
    public byte[] transform(ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] bytes) {
        // For a class that loads during a retransformation, the JVM passes the retransformed one as `old`.
        boolean isMissed = missed.contains(old) && Bytecode.internalName(old).equals(name);
        return isMissed ? transformer.transform(loader, name, old, domain, bytes) : null;
    }
}
