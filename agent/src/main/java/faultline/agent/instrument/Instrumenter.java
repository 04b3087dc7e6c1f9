package faultline.agent.instrument;

import faultline.agent.probe.Bytes;
import faultline.agent.probe.Methods;
import faultline.agent.probe.Recording;
import faultline.agent.probe.Recording.Gap;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodTooLargeException;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.AnnotationNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.MethodNode;

/** Puts probes into one of the project's classes, and describes it in the recording. It adds no member. */
final class Instrumenter {
    /** How finely a method is recorded. One that grows too large gets the next. */
    private enum Detail {
        /** A probe after whatever can jump, throw or call. */
        EXACT,
        /** A probe after each jump only, so an exception does not stop the count of the lines that follow it. */
        BRANCHES,
        NONE
    }

    final Project project;
    private final ClassNumbers described = new ClassNumbers();
    /** For the few described classes that needed any, so that another loader's copy gets the same probes. */
    private final Map<Integer, Map<String, Detail>> reductionsByFirstMethod = new ConcurrentHashMap<>();

    Instrumenter(Project project) {
        this.project = project;
    }

    byte[] instrument(Output output, String name, byte[] bytes) throws IOException {
        ClassReader reader = Bytecode.reader(bytes);
        long key = ClassNumbers.key(output.classFile(name).getPath(), bytes);
        int known = described.get(key);
        // By name and descriptor, the methods that cannot be recorded exactly.
        Map<String, Detail> reduced = new HashMap<>(reductionsByFirstMethod.getOrDefault(known, new HashMap<>()));
        while (true) {
            ClassNode type = new ClassNode();
            reader.accept(type, ClassReader.EXPAND_FRAMES);
            if (MethodProbes.arePresent(type)) {
                return null;
            }
            boolean isNew = known == ClassNumbers.UNKNOWN;
            int firstMethod = isNew ? Methods.reserve(type.methods.size()) : known;
            Bytes description = addProbes(output, type, firstMethod, reduced);
            byte[] instrumented = writeIfItFits(output, type, reader, bytes, reduced);
            if (instrumented != null) {
                if (isNew) {
                    Recording.describeClass(description);
                    if (!reduced.isEmpty()) {
                        reductionsByFirstMethod.put(firstMethod, reduced);
                    }
                    described.put(key, firstMethod);
                }
                return instrumented;
            }
        }
    }

    /** The class's bytes, or null after noting in {@code reduced} which methods must have fewer probes. */
    private static byte[] writeIfItFits(
            Output output, ClassNode type, ClassReader reader, byte[] original, Map<String, Detail> reduced) {
        try {
            ClassWriter writer = new ClassWriter(reader, 0);
            type.accept(writer);
            byte[] instrumented = writer.toByteArray();
            List<String> crossed = JitLimit.crossedBy(original, instrumented);
            for (String method : crossed) {
                if (reduced.containsKey(method)) {
                    leaveOut(output, type, method, Gap.TOO_LARGE_TO_COMPILE, reduced);
                } else {
                    reduced.put(method, Detail.BRANCHES);
                }
            }
            return crossed.isEmpty() ? instrumented : null;
        } catch (MethodTooLargeException overflow) {
            leaveOut(output, type, overflow.getMethodName() + overflow.getDescriptor(), Gap.METHOD_TOO_LARGE, reduced);
            return null;
        }
    }

    private static void leaveOut(
            Output output, ClassNode type, String method, Gap why, Map<String, Detail> reduced) {
        if (reduced.put(method, Detail.NONE) == Detail.NONE) {
            throw new IllegalStateException(method + " is too large even without probes");
        }
        if (!output.isTest) {
            Recording.gap(why, type.name.replace('/', '.') + "." + method.substring(0, method.lastIndexOf('(')));
        }
    }

    private Bytes addProbes(Output output, ClassNode type, int firstMethod, Map<String, Detail> reduced)
            throws IOException {
        String className = type.name.replace('/', '.');
        String testClass = output.isTest && holdsTests(type) ? className : null;
        LineMap lineMap = new LineMap(project, output, type);
        ClassNode compiled = asCompiled(output, type);
        boolean isGenerated = isMarkedGenerated(type.invisibleAnnotations, type.visibleAnnotations);

        Bytes description = new Bytes().text(className).number(lineMap.sources.size());
        for (Project.Source source : lineMap.sources) {
            description.text(source.path).text(source.module).text(source.location).text(source.digest);
        }
        description.number(firstMethod).number(type.methods.size());
        int number = firstMethod;
        for (MethodNode method : type.methods) {
            MethodNode original = compiled == type ? method : namesake(compiled, method);
            MethodProbes probes = new MethodProbes(type, method, lineMap.within(method), project);
            Detail detail = reduced.getOrDefault(method.name + method.desc, Detail.EXACT);
            if (original != null && method.instructions.size() > 0 && detail != Detail.NONE) {
                if (!isGenerated && isInSource(type, original)) {
                    probes.cover(original, detail == Detail.EXACT);
                }
                int place = Methods.NO_ROOM;
                if (output.isTest) {
                    Methods.defineTest(number, probes.blockCount(), testClass);
                } else {
                    place = Methods.define(number, probes.blockCount());
                }
                probes.finish(number, place);
                PropertyCalls.watch(method);
            }
            probes.describe(description);
            number++;
        }
        if (!lineMap.sources.isEmpty() && type.sourceFile == null && lacksLineNumbers(type)) {
            Recording.gap(Gap.NO_LINE_NUMBERS, className);
        }
        return description;
    }

    /** JaCoCo's agent runs first, and its instructions must not count as a line's own. */
    private static ClassNode asCompiled(Output output, ClassNode type) throws IOException {
        for (MethodNode method : type.methods) {
            if ("$jacocoInit".equals(method.name)) {
                ClassNode compiled = new ClassNode();
                Bytecode.reader(output.read(type.name)).accept(compiled, ClassReader.SKIP_FRAMES);
                return compiled;
            }
        }
        return type;
    }

    private static MethodNode namesake(ClassNode type, MethodNode wanted) {
        for (MethodNode method : type.methods) {
            if (method.name.equals(wanted.name) && method.desc.equals(wanted.desc)) {
                return method;
            }
        }
        return null;
    }

    /** The compiler gives its own methods the line of the class's declaration, where no fault can be. */
    private static boolean isInSource(ClassNode type, MethodNode method) {
        boolean isSynthetic = (method.access & Opcodes.ACC_SYNTHETIC) != 0;
        boolean isOfEnum = (type.access & Opcodes.ACC_ENUM) != 0 && (method.access & Opcodes.ACC_STATIC) != 0;
        boolean isEnumSupport = isOfEnum && (method.name.endsWith("values") && method.desc.startsWith("()")
                || "valueOf".equals(method.name) && method.desc.startsWith("(Ljava/lang/String;)"));
        boolean isSwitchTable = (type.access & Opcodes.ACC_SYNTHETIC) != 0 && "<clinit>".equals(method.name);
        return !((method.access & Opcodes.ACC_BRIDGE) != 0
                || isSynthetic && method.name.startsWith("access$")
                || isEnumSupport
                || isSwitchTable
                || isDefaultConstructor(method)
                || isMarkedGenerated(method.invisibleAnnotations, method.visibleAnnotations));
    }

    private static boolean isDefaultConstructor(MethodNode method) {
        if (!"<init>".equals(method.name) || !"()V".equals(method.desc)) {
            return false;
        }
        int instructions = 0;
        int lines = 0;
        for (AbstractInsnNode node : method.instructions) {
            instructions += node.getOpcode() >= 0 ? 1 : 0;
            lines += node instanceof LineNumberNode ? 1 : 0;
        }
        // Load this, call super, return.
        return instructions == 3 && lines == 1;
    }

    private static boolean isMarkedGenerated(List<AnnotationNode> invisible, List<AnnotationNode> visible) {
        return hasAnnotation(invisible, "/Generated;") || hasAnnotation(visible, "/Generated;");
    }

    private static boolean hasAnnotation(List<AnnotationNode> annotations, String ending) {
        for (int index = 0; annotations != null && index < annotations.size(); index++) {
            if (annotations.get(index).desc.endsWith(ending)) {
                return true;
            }
        }
        return false;
    }

    /** Tells a class of tests from a helper, for work that a framework does before any test has started. */
    private static boolean holdsTests(ClassNode type) {
        boolean holdsTests = type.name.endsWith("Test") || hasAnnotation(type.visibleAnnotations, "Test;");
        for (MethodNode method : type.methods) {
            holdsTests |= hasAnnotation(method.visibleAnnotations, "Test;")
                    || method.name.startsWith("test") && "()V".equals(method.desc);
        }
        return holdsTests && (type.access & Opcodes.ACC_ABSTRACT) == 0;
    }

    private static boolean lacksLineNumbers(ClassNode type) {
        for (MethodNode method : type.methods) {
            for (AbstractInsnNode node : method.instructions) {
                if (node instanceof LineNumberNode) {
                    return false;
                }
            }
        }
        // Kotlin has no option to leave them out. It makes classes without a line, such as a copied continuation.
        return (type.access & (Opcodes.ACC_INTERFACE | Opcodes.ACC_SYNTHETIC)) == 0
                && !hasAnnotation(type.visibleAnnotations, "Lkotlin/Metadata;");
    }
}
