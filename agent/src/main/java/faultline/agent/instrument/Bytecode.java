package faultline.agent.instrument;

import java.util.ArrayList;
import java.util.List;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FrameNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.IntInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TryCatchBlockNode;

/** Small pieces of bytecode editing that probes, hooks and the runner share. */
public final class Bytecode {
    private static final int MAJOR_VERSION_OFFSET = 6;

    private Bytecode() {
    }

    /** Reads a class even if it is newer than ASM knows, since new versions rarely change what we touch. */
    public static ClassReader reader(byte[] bytes) {
        byte[] copy = bytes.clone();
        copy[MAJOR_VERSION_OFFSET] = 0;
        copy[MAJOR_VERSION_OFFSET + 1] = (byte) Opcodes.V1_8;
        // ASM checks the version in this constructor only, and goes on reading from the array.
        ClassReader reader = new ClassReader(copy);
        System.arraycopy(bytes, MAJOR_VERSION_OFFSET, copy, MAJOR_VERSION_OFFSET, 2);
        return reader;
    }

    /** {@code value} is no less than {@link Short#MIN_VALUE}. */
    public static AbstractInsnNode push(int value) {
        if (value < 0) {
            return new IntInsnNode(Opcodes.SIPUSH, value);
        }
        if (value <= 5) {
            return new InsnNode(Opcodes.ICONST_0 + value);
        }
        if (value <= Short.MAX_VALUE) {
            return new IntInsnNode(value <= Byte.MAX_VALUE ? Opcodes.BIPUSH : Opcodes.SIPUSH, value);
        }
        return new LdcInsnNode(value);
    }

    public static String internalName(Class<?> type) {
        return type.getName().replace('.', '/');
    }

    public static MethodInsnNode call(String owner, String name, String descriptor) {
        return new MethodInsnNode(Opcodes.INVOKESTATIC, owner, name, descriptor, false);
    }

    public static InsnList list(AbstractInsnNode... instructions) {
        InsnList list = new InsnList();
        for (AbstractInsnNode instruction : instructions) {
            list.add(instruction);
        }
        return list;
    }

    /** A frame with one value on the stack, or nothing in a class from before Java 6. */
    static InsnList frame(int classVersion, Object[] locals, String onStack) {
        FrameNode frame = new FrameNode(Opcodes.F_NEW, locals.length, locals, 1, new Object[] {onStack});
        return (classVersion & 0xFFFF) >= Opcodes.V1_6 ? list(frame) : list();
    }

    /** The local variables that a method starts with, as a frame lists them. */
    static Object[] parameters(String owner, MethodNode method) {
        List<Object> locals = new ArrayList<>();
        if ((method.access & Opcodes.ACC_STATIC) == 0) {
            locals.add("<init>".equals(method.name) ? Opcodes.UNINITIALIZED_THIS : owner);
        }
        for (Type parameter : Type.getArgumentTypes(method.desc)) {
            locals.add(inFrame(parameter));
        }
        return locals.toArray();
    }

    private static Object inFrame(Type type) {
        switch (type.getSort()) {
            case Type.FLOAT:
                return Opcodes.FLOAT;
            case Type.LONG:
                return Opcodes.LONG;
            case Type.DOUBLE:
                return Opcodes.DOUBLE;
            case Type.ARRAY:
            case Type.OBJECT:
                return type.getInternalName();
            default:
                return Opcodes.INTEGER;
        }
    }

    /** Inserts a copy of {@code code}, which holds no jump, before each return. */
    public static void beforeReturns(MethodNode method, InsnList code) {
        for (AbstractInsnNode node = method.instructions.getFirst(); node != null; node = node.getNext()) {
            if (node.getOpcode() >= Opcodes.IRETURN && node.getOpcode() <= Opcodes.RETURN) {
                for (AbstractInsnNode instruction : code) {
                    method.instructions.insertBefore(node, instruction.clone(null));
                }
            }
        }
    }

    /** Runs {@code code} when an exception leaves the method, whose frames must be expanded. */
    public static void whenThrowing(MethodNode method, int classVersion, Object[] locals, InsnList code) {
        LabelNode start = new LabelNode();
        LabelNode handler = new LabelNode();
        method.instructions.insert(start);
        method.instructions.add(handler);
        method.instructions.add(frame(classVersion, locals, "java/lang/Throwable"));
        method.instructions.add(code);
        method.instructions.add(new InsnNode(Opcodes.ATHROW));
        method.tryCatchBlocks.add(new TryCatchBlockNode(start, handler, handler, null));
        method.maxStack = Math.max(method.maxStack, 1);
    }
}
