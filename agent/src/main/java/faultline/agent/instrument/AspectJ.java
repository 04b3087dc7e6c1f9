package faultline.agent.instrument;

import java.io.IOException;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * What AspectJ's weaver does to a class.
 *
 * <p>It moves the body of an advised method {@code m} to {@code m_aroundBody0}, and copies around advice into
 * {@code m_aroundBody1$advice}. The copy keeps the aspect's line numbers, and nothing in the class says so.
 */
final class AspectJ {
    /** The line that the weaver gives to code of its own making. */
    static final int MADE_UP_LINE = 1;
    private static final String MOVED = "_aroundBody";

    private AspectJ() {
    }

    static boolean isWoven(ClassNode type) {
        for (int index = 0; type.attrs != null && index < type.attrs.size(); index++) {
            if (type.attrs.get(index).type.startsWith("org.aspectj.weaver.")) {
                return true;
            }
        }
        return type.name.contains("$AjcClosure");
    }

    static boolean isAdvice(MethodNode method) {
        return method.name.endsWith("$advice") && method.name.contains(MOVED);
    }

    /** The name that the method's lines have in the source. */
    static String nameInSource(MethodNode method) {
        int end = method.name.indexOf(MOVED);
        return end > 0 ? method.name.substring(0, end) : method.name;
    }

    /** The aspect that advice was copied from, which it takes as an argument. Null for one of a library. */
    static ClassNode aspectOf(MethodNode advice, Project project) throws IOException {
        for (Type argument : Type.getArgumentTypes(advice.desc)) {
            Output output = argument.getSort() == Type.OBJECT
                    ? project.outputOf(argument.getInternalName(), null) : null;
            if (output != null) {
                ClassNode type = new ClassNode();
                Bytecode.reader(output.read(argument.getInternalName())).accept(type, ClassReader.SKIP_CODE);
                if (isAspect(type)) {
                    return type;
                }
            }
        }
        return null;
    }

    private static boolean isAspect(ClassNode type) {
        for (int index = 0; type.visibleAnnotations != null && index < type.visibleAnnotations.size(); index++) {
            if ("Lorg/aspectj/lang/annotation/Aspect;".equals(type.visibleAnnotations.get(index).desc)) {
                return true;
            }
        }
        return false;
    }
}
