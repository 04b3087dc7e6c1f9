package faultline.runner;

import faultline.agent.instrument.Bytecode;
import java.lang.instrument.ClassFileTransformer;
import java.security.ProtectionDomain;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TypeInsnNode;
import org.objectweb.asm.tree.VarInsnNode;

/** Makes the methods that a cause alters tell {@link Values} what they return, throw and store. */
final class ValueProbes implements ClassFileTransformer {
    private static final String OBJECT = "Ljava/lang/Object;";
    private static final String EVENT = "(" + OBJECT + "Ljava/lang/String;)V";
    /** In the order of ASM's sorts. */
    private static final String[] BOXES = "Boolean Character Byte Short Integer Float Long Double".split(" ");

    private volatile Set<String> watched = Collections.emptySet();

    /** Each as {@code shop/Cart.total()I}. It holds for classes that load from now on. */
    void watch(List<String> methods) {
        Set<String> names = new HashSet<>(methods);
        for (String method : methods) {
            names.add(method.substring(0, method.indexOf('.')));
        }
        watched = names;
        Values.take();
    }

    @Override
    public byte[] transform(ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] bytes) {
        if (name == null || !watched.contains(name)) {
            return null;
        }
        ClassNode type = new ClassNode();
        Bytecode.reader(bytes).accept(type, ClassReader.EXPAND_FRAMES);
        for (MethodNode method : type.methods) {
            if (watched.contains(name + "." + method.name + method.desc)) {
                probe(type, method);
            }
        }
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        type.accept(writer);
        return writer.toByteArray();
    }

    private static void probe(ClassNode type, MethodNode method) {
        String name = type.name.replace('/', '.') + "." + method.name;
        for (AbstractInsnNode node : method.instructions.toArray()) {
            if (node.getOpcode() == Opcodes.PUTSTATIC) {
                FieldInsnNode field = (FieldInsnNode) node;
                InsnList copy = copyOfTop(Type.getType(field.desc));
                method.instructions.insertBefore(node, tell(copy, "stored", name));
            }
        }
        if ("<init>".equals(method.name)) {
            // Until the superclass's constructor has run, there is no object to look at.
            Bytecode.beforeReturns(method, tell(Bytecode.list(new VarInsnNode(Opcodes.ALOAD, 0)), "built", name));
            return;
        }
        Type returned = Type.getReturnType(method.desc);
        Bytecode.beforeReturns(method, tell(copyOfTop(returned), "returned", name));
        InsnList thrown = tell(Bytecode.list(new InsnNode(Opcodes.DUP)), "threw", name);
        Bytecode.whenThrowing(method, type.version, new Object[0], thrown);
        method.instructions.insert(tell(reachable(method), "entered", name));
    }

    /** Pushes an array of the receiver and the objects among the arguments: all that the method can store into. */
    private static InsnList reachable(MethodNode method) {
        Type[] arguments = Type.getArgumentTypes(method.desc);
        InsnList code = Bytecode.list(Bytecode.push(arguments.length + 1),
                new TypeInsnNode(Opcodes.ANEWARRAY, "java/lang/Object"));
        int local = 0;
        for (int at = (method.access & Opcodes.ACC_STATIC) == 0 ? 0 : 1; at <= arguments.length; at++) {
            Type type = at == 0 ? Type.getType(OBJECT) : arguments[at - 1];
            if (type.getSort() >= Type.ARRAY) {
                code.add(Bytecode.list(new InsnNode(Opcodes.DUP), Bytecode.push(at),
                        new VarInsnNode(Opcodes.ALOAD, local), new InsnNode(Opcodes.AASTORE)));
            }
            local += type.getSize();
        }
        return code;
    }

    /** Pushes the value on top of the stack again, as an object. */
    private static InsnList copyOfTop(Type type) {
        if (type.getSort() == Type.VOID) {
            return Bytecode.list(new InsnNode(Opcodes.ACONST_NULL));
        }
        InsnList code = Bytecode.list(new InsnNode(type.getSize() == 2 ? Opcodes.DUP2 : Opcodes.DUP));
        if (type.getSort() < Type.ARRAY) {
            String box = "java/lang/" + BOXES[type.getSort() - Type.BOOLEAN];
            code.add(Bytecode.call(box, "valueOf", "(" + type.getDescriptor() + ")L" + box + ";"));
        }
        return code;
    }

    private static InsnList tell(InsnList pushesValue, String event, String method) {
        pushesValue.add(new LdcInsnNode(method));
        pushesValue.add(Bytecode.call(Bytecode.internalName(Values.class), event, EVENT));
        return pushesValue;
    }
}
