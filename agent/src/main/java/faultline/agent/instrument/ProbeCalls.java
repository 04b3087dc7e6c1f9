package faultline.agent.instrument;

import faultline.agent.probe.MainThread;
import faultline.agent.probe.Probes;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.VarInsnNode;

/** The bytecode that calls {@link Probes}. */
final class ProbeCalls {
    /** The type of the local variable that tells a method's probes where to count. */
    static final String TARGET = "java/lang/Object";
    private static final String PROBES = Bytecode.internalName(Probes.class);
    private static final String MAIN_THREAD = Bytecode.internalName(MainThread.class);
    private static final String ENTER = "(I)L" + TARGET + ";";
    private static final String RESUME = "(L" + TARGET + ";)L" + TARGET + ";";
    private static final String HIT = "(L" + TARGET + ";I)V";

    private ProbeCalls() {
    }

    static MethodInsnNode call(String name, String descriptor) {
        return Bytecode.call(PROBES, name, descriptor);
    }

    static boolean isProbe(AbstractInsnNode node) {
        return node instanceof MethodInsnNode && PROBES.equals(((MethodInsnNode) node).owner);
    }

    /** Pushes the target of a method that has no place in the slabs. */
    static InsnList enter(int method) {
        return Bytecode.list(Bytecode.push(method), call("enter", ENTER));
    }

    /**
     * Pushes the target of a method that has a place in the slabs. The branch is in the method itself, and so in its
     * own profile: the JIT compiler leaves out the code for other threads unless one of them has run this very method.
     */
    static InsnList enterPlaced(int method, InsnList frameAtEnd) {
        LabelNode end = new LabelNode();
        InsnList code = Bytecode.list(
                new InsnNode(Opcodes.ACONST_NULL), Bytecode.call(MAIN_THREAD, "isCurrent", "()Z"),
                new JumpInsnNode(Opcodes.IFNE, end),
                new InsnNode(Opcodes.POP), Bytecode.push(method), call("enterElsewhere", ENTER),
                end);
        code.add(frameAtEnd);
        return code;
    }

    /** Renews the target on the stack, and in its variable. */
    static InsnList resume(int local) {
        return Bytecode.list(call("resume", RESUME), new InsnNode(Opcodes.DUP), new VarInsnNode(Opcodes.ASTORE, local));
    }

    /** Takes the target from the stack. */
    static InsnList hit(int place, boolean isInlined) {
        return Bytecode.list(Bytecode.push((short) place), call(isInlined ? "hitInLoop" : "hit", HIT));
    }
}
