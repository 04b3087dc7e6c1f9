package faultline.agent.instrument;

import faultline.agent.probe.Threads;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.security.ProtectionDomain;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/**
 * Has {@link Thread}'s constructors report to {@link Threads}. The class loads before any agent, so it is the one that
 * we retransform. This transformer stays installed, or another agent's retransformation would undo its work.
 */
public final class ThreadPatch implements ClassFileTransformer {
    private static final String THREAD = "java/lang/Thread";

    private ThreadPatch() {
    }

    public static void install(Instrumentation instrumentation) throws UnmodifiableClassException {
        // Loads what the call needs now, so that no constructor has to.
        Threads.created(Thread.currentThread());
        instrumentation.addTransformer(new ThreadPatch(), true);
        instrumentation.retransformClasses(Thread.class);
    }

    @Override
    public byte[] transform(ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] bytes) {
        // By name: for a class that loads during a retransformation, the JVM passes the retransformed one as `old`.
        if (loader != null || !THREAD.equals(name)) {
            return null;
        }
        ClassReader reader = Bytecode.reader(bytes);
        ClassWriter writer = new ClassWriter(reader, 0);
        reader.accept(new ClassVisitor(Opcodes.ASM9, writer) {
            @Override
            public MethodVisitor visitMethod(int access, String name, String desc, String generic, String[] thrown) {
                MethodVisitor target = super.visitMethod(access, name, desc, generic, thrown);
                return "<init>".equals(name) ? new Constructor(target) : target;
            }
        }, 0);
        return writer.toByteArray();
    }

    private static final class Constructor extends MethodVisitor {
        /** Whether it calls another constructor of Thread, which reports in its place. */
        private boolean delegates;

        Constructor(MethodVisitor target) {
            super(Opcodes.ASM9, target);
        }

        @Override
        public void visitMethodInsn(int opcode, String owner, String name, String desc, boolean isInterface) {
            delegates |= THREAD.equals(owner) && "<init>".equals(name);
            super.visitMethodInsn(opcode, owner, name, desc, isInterface);
        }

        @Override
        public void visitInsn(int opcode) {
            if (opcode == Opcodes.RETURN && !delegates) {
                super.visitVarInsn(Opcodes.ALOAD, 0);
                Bytecode.call(Bytecode.internalName(Threads.class), "created", "(Ljava/lang/Object;)V").accept(mv);
            }
            super.visitInsn(opcode);
        }
    }
}
