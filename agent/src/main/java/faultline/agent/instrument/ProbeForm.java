package faultline.agent.instrument;

import faultline.agent.probe.Counters;
import faultline.agent.probe.Lanes;
import faultline.agent.probe.MainThread;
import faultline.agent.probe.Methods;
import faultline.agent.probe.Probes;
import faultline.agent.probe.Workers;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.MethodInsnNode;

/** The class that a method's probes call. Every form counts right on any thread, and is quick on some. */
enum ProbeForm {
    WITHOUT_PLACE(Probes.class, Counters.class),
    MAIN_THREAD(MainThread.class, Counters.class),
    WORKERS(Workers.class, Object.class);

    static final String PROBES = Bytecode.internalName(Probes.class);
    private static final String ENTER = "(I)L" + Bytecode.internalName(Counters.class) + ";";

    /** The type of the local variable that tells the probes where to count. */
    final String held;
    private final String owner;
    private final String hit;
    private final String resume;

    ProbeForm(Class<?> owner, Class<?> held) {
        this.owner = Bytecode.internalName(owner);
        this.held = Bytecode.internalName(held);
        hit = "(L" + this.held + ";I)V";
        resume = "(L" + this.held + ";)L" + this.held + ";";
    }

    static ProbeForm of(int place) {
        if (place == Methods.NO_ROOM) {
            return WITHOUT_PLACE;
        }
        return Lanes.haveWorkers() ? WORKERS : MAIN_THREAD;
    }

    /** To a method of {@link Probes}, which all forms share. */
    static MethodInsnNode call(String name, String descriptor) {
        return Bytecode.call(PROBES, name, descriptor);
    }

    MethodInsnNode hit(boolean isInLoop) {
        return Bytecode.call(owner, isInLoop && this != WITHOUT_PLACE ? "hitInLoop" : "hit", hit);
    }

    MethodInsnNode resume() {
        return Bytecode.call(owner, "resume", resume);
    }

    /**
     * Pushes the local variable's first value. The branch is in the method itself and so in its own profile: the JIT
     * compiler leaves out the slow path unless this very method has taken it.
     */
    InsnList enter(int method, InsnList frameAtEnd) {
        InsnList code = Bytecode.list(Bytecode.push(method), call("enter", ENTER));
        if (this == WITHOUT_PLACE) {
            return code;
        }
        LabelNode end = new LabelNode();
        code.insert(new InsnNode(Opcodes.POP));
        if (this == MAIN_THREAD) {
            code.insert(Bytecode.list(new InsnNode(Opcodes.ACONST_NULL), Bytecode.call(owner, "isCurrent", "()Z"),
                    new JumpInsnNode(Opcodes.IFNE, end)));
        } else {
            code.insert(Bytecode.list(Bytecode.call(owner, "lane", "()L" + held + ";"), new InsnNode(Opcodes.DUP),
                    new JumpInsnNode(Opcodes.IFNONNULL, end)));
        }
        code.add(end);
        code.add(frameAtEnd);
        return code;
    }
}
