package faultline.agent.instrument;

import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.LookupSwitchInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TableSwitchInsnNode;
import org.objectweb.asm.tree.TryCatchBlockNode;
import org.objectweb.asm.tree.VarInsnNode;

/** The control flow of a method before it has probes, by position in {@link #nodes}. */
final class Flow {
    final AbstractInsnNode[] nodes;
    private final String owner;
    private final MethodNode method;
    private final boolean[] isTarget;
    private final boolean[] isHandler;
    /** How many loops hold each position. */
    private final int[] loopDepth;
    /** Whether local variable 0 always holds {@code this}. */
    private boolean keepsThis;
    private boolean isRecursive;

    Flow(String owner, MethodNode method) {
        this.owner = owner;
        this.method = method;
        nodes = method.instructions.toArray();
        isTarget = new boolean[nodes.length];
        isHandler = new boolean[nodes.length];
        loopDepth = new int[nodes.length + 1];
        keepsThis = (method.access & Opcodes.ACC_STATIC) == 0;
        for (int at = 0; at < nodes.length; at++) {
            follow(at, nodes[at]);
        }
        for (TryCatchBlockNode block : method.tryCatchBlocks) {
            int handler = method.instructions.indexOf(block.handler);
            isTarget[handler] = true;
            isHandler[handler] = true;
        }
        for (int at = 1; at < nodes.length; at++) {
            loopDepth[at] += loopDepth[at - 1];
        }
    }

    private void follow(int at, AbstractInsnNode node) {
        if (node instanceof JumpInsnNode) {
            jump(at, ((JumpInsnNode) node).label);
        } else if (node instanceof TableSwitchInsnNode) {
            jumps(at, ((TableSwitchInsnNode) node).dflt, ((TableSwitchInsnNode) node).labels);
        } else if (node instanceof LookupSwitchInsnNode) {
            jumps(at, ((LookupSwitchInsnNode) node).dflt, ((LookupSwitchInsnNode) node).labels);
        } else if (node.getOpcode() == Opcodes.ASTORE && ((VarInsnNode) node).var == 0) {
            keepsThis = false;
        } else if (node instanceof MethodInsnNode) {
            // Whatever the owner, since a tree's nodes call each other through their interface.
            MethodInsnNode call = (MethodInsnNode) node;
            isRecursive |= call.name.equals(method.name) && call.desc.equals(method.desc)
                    && (call.owner.equals(owner) || call.getOpcode() != Opcodes.INVOKESPECIAL);
        }
    }

    private void jumps(int from, LabelNode otherwise, Iterable<LabelNode> cases) {
        jump(from, otherwise);
        for (LabelNode label : cases) {
            jump(from, label);
        }
    }

    private void jump(int from, LabelNode label) {
        int to = method.instructions.indexOf(label);
        isTarget[to] = true;
        if (to < from) {
            loopDepth[to]++;
            loopDepth[from + 1]--;
        }
    }

    /** The local variable of JaCoCo's probes, which it fills first, in a method that it has instrumented. */
    int jacocoLocal() {
        for (int at = 0; at < nodes.length; at++) {
            if (nodes[at].getOpcode() == Opcodes.ASTORE) {
                return ((VarInsnNode) nodes[at]).var;
            }
        }
        return -1;
    }

    /** The first position from {@code from} on that is not in one of JaCoCo's probes. */
    int afterJacocoProbes(int from, int local) {
        // Load the array, push an index, push true, store.
        int at = from;
        while (loads(at, local) && at + 4 < nodes.length && nodes[at + 3].getOpcode() == Opcodes.BASTORE) {
            at += 4;
        }
        return at;
    }

    private boolean loads(int at, int local) {
        return nodes[at].getOpcode() == Opcodes.ALOAD && ((VarInsnNode) nodes[at]).var == local;
    }

    boolean isTarget(int at) {
        return isTarget[at];
    }

    boolean isHandler(int at) {
        return isHandler[at];
    }

    /** Whether the method may call itself directly. */
    boolean isRecursive() {
        return isRecursive;
    }

    boolean isInLoop(int at) {
        return loopDepth[at] > 0;
    }

    /** Whether the instruction after this one can be reached by a jump. */
    boolean precedesTarget(int at) {
        for (int next = at + 1; next < nodes.length && nodes[next].getOpcode() < 0; next++) {
            if (isTarget[next]) {
                return true;
            }
        }
        return false;
    }

    /**
     * Whether this is the jump that ends the block before an {@code else if} or a {@code catch} on {@code line}.
     * javac gives it that line, although the line's own code only follows it.
     */
    boolean skipsRestOfLine(int at, int line) {
        if (nodes[at].getOpcode() != Opcodes.GOTO) {
            return false;
        }
        for (int next = at + 1; next < nodes.length; next++) {
            if (nodes[next] instanceof LineNumberNode) {
                return ((LineNumberNode) nodes[next]).line == line;
            }
            if (nodes[next] instanceof JumpInsnNode) {
                return nodes[next].getOpcode() != Opcodes.GOTO;
            }
        }
        return false;
    }

    /** Whether the next instruction is sure to run straight after this one. */
    boolean continues(int at) {
        int opcode = nodes[at].getOpcode();
        switch (opcode) {
            case Opcodes.GETSTATIC:
            case Opcodes.PUTSTATIC:
                return ((FieldInsnNode) nodes[at]).owner.equals(owner);
            case Opcodes.GETFIELD:
                return isThis(at - 1);
            case Opcodes.PUTFIELD:
                int value = nodes[at - 1].getOpcode();
                return value >= Opcodes.ACONST_NULL && value <= Opcodes.ALOAD && isThis(at - 2);
            default:
                return Instructions.alwaysContinues(opcode);
        }
    }

    private boolean isThis(int at) {
        return keepsThis && at >= 0 && loads(at, 0);
    }
}
