package faultline.agent.instrument;

import faultline.agent.hook.SecretValues;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** Reports each call of System.setProperty, since a test may clear a secret again before its failure is recorded. */
final class PropertyCalls {
    private PropertyCalls() {
    }

    static void watch(MethodNode method) {
        int stack = method.maxStack;
        for (AbstractInsnNode node = method.instructions.getFirst(); node != null; node = node.getNext()) {
            if (node.getOpcode() == Opcodes.INVOKESTATIC && "setProperty".equals(((MethodInsnNode) node).name)
                    && "java/lang/System".equals(((MethodInsnNode) node).owner)) {
                String owner = Bytecode.internalName(SecretValues.class);
                method.instructions.insertBefore(node, Bytecode.list(new InsnNode(Opcodes.DUP2),
                        Bytecode.call(owner, "noteProperty", "(Ljava/lang/String;Ljava/lang/String;)V")));
                method.maxStack = stack + 2;
            }
        }
    }
}
