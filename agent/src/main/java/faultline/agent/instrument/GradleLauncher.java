package faultline.agent.instrument;

import java.lang.instrument.ClassFileTransformer;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;

/** Adds our init script to the arguments of a Gradle that a script starts: no environment variable can name one. */
public final class GradleLauncher implements ClassFileTransformer {
    @Override
    public byte[] transform(ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] bytes) {
        if (!"org/gradle/launcher/GradleMain".equals(name)) {
            return null;
        }
        ClassNode type = new ClassNode();
        Bytecode.reader(bytes).accept(type, 0);
        for (MethodNode method : type.methods) {
            if ("main".equals(method.name)) {
                String descriptor = "([Ljava/lang/String;)[Ljava/lang/String;";
                method.instructions.insert(Bytecode.list(
                        new VarInsnNode(Opcodes.ALOAD, 0),
                        Bytecode.call(Bytecode.internalName(GradleLauncher.class), "withInitScript", descriptor),
                        new VarInsnNode(Opcodes.ASTORE, 0)));
            }
        }
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        type.accept(writer);
        return writer.toByteArray();
    }

    public static String[] withInitScript(String[] arguments) {
        String script = System.getenv("FAULTLINE_INIT_SCRIPT");
        List<String> all = new ArrayList<>(Arrays.asList(arguments));
        if (script != null && !all.contains(script)) {
            all.addAll(0, Arrays.asList("--init-script", script));
        }
        return all.toArray(new String[0]);
    }
}
