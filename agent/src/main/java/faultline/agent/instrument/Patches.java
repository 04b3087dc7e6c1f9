package faultline.agent.instrument;

import faultline.agent.hook.Hooks;
import faultline.agent.probe.Handoff;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;

/**
 * The calls that we add to test frameworks and the JDK's thread pools.
 *
 * <p>A listener would have to be on the tests' class path and link against one version of its framework. These calls
 * work under any class loader and on the module path.
 */
final class Patches {
    private static final String TASK = "(Ljava/lang/Object;)V";
    private static final String EVENT = "(Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;I)V";
    private static final int NO_EVENT = -1;
    private static final Map<String, List<Patch>> BY_CLASS = new HashMap<>();

    /** {@code EXIT} is a return or a throw. {@code AROUND_RUN} is before and after each call of a Runnable. */
    private enum Place { ENTRY, RETURN, THROW, EXIT, AROUND_RUN }

    private static final class Patch {
        private String method;
        private Place place;
        private int event = NO_EVENT;
        /** For a pool: the method of {@link Handoff}, and the local variable with the task. */
        private String handoff;
        private int task;
    }

    static {
        String platform = "org/junit/platform/launcher/core/ExecutionListenerAdapter";
        hook(platform, "executionStarted", Place.ENTRY, Hooks.PLATFORM_STARTED);
        hook(platform, "executionSkipped", Place.ENTRY, Hooks.PLATFORM_SKIPPED);
        // After the build's listeners, which call the failure's getMessage: that may be production code.
        hook(platform, "executionFinished", Place.RETURN, Hooks.PLATFORM_FINISHED);
        hook("org/junit/platform/engine/support/hierarchical/NodeTestTask", "prepare", Place.ENTRY, Hooks.APPROACH);

        for (String runner : new String[] {"runners/ParentRunner", "internal/runners/JUnit38ClassRunner"}) {
            hook("org/junit/" + runner, "run", Place.ENTRY, Hooks.JUNIT4_RUNNER_STARTED);
            hook("org/junit/" + runner, "run", Place.EXIT, Hooks.JUNIT4_RUNNER_FINISHED);
        }
        hook("org/junit/runners/BlockJUnit4ClassRunner", "runChild", Place.ENTRY, Hooks.APPROACH);
        String notifier = "org/junit/runner/notification/RunNotifier";
        hook(notifier, "fireTestStarted", Place.RETURN, Hooks.JUNIT4_STARTED);
        hook(notifier, "fireTestFailure", Place.ENTRY, Hooks.JUNIT4_FAILED);
        hook(notifier, "fireTestAssumptionFailed", Place.ENTRY, Hooks.JUNIT4_ABORTED);
        hook(notifier, "fireTestIgnored", Place.ENTRY, Hooks.JUNIT4_IGNORED);
        hook(notifier, "fireTestFinished", Place.RETURN, Hooks.JUNIT4_FINISHED);

        hook("junit/framework/TestResult", "startTest", Place.ENTRY, Hooks.JUNIT3_STARTED);
        hook("junit/framework/TestResult", "addError", Place.ENTRY, Hooks.JUNIT3_FAILED);
        hook("junit/framework/TestResult", "addFailure", Place.ENTRY, Hooks.JUNIT3_FAILED);
        hook("junit/framework/TestResult", "endTest", Place.RETURN, Hooks.JUNIT3_FINISHED);

        hook("org/testng/TestNG", "run", Place.ENTRY, Hooks.TESTNG_RUN);

        String contexts = "org/springframework/test/context/cache/DefaultCacheAwareContextLoaderDelegate";
        hook(contexts, "loadContextInternal", Place.ENTRY, Hooks.SPRING_BUILDING);
        hook(contexts, "loadContextInternal", Place.RETURN, Hooks.SPRING_BUILT);
        hook(contexts, "loadContextInternal", Place.THROW, Hooks.SPRING_BUILD_FAILED);
        hook(contexts, "loadContext", Place.EXIT, Hooks.SPRING_ASKED);

        String pools = "java/util/concurrent/";
        handoff(pools + "ThreadPoolExecutor", "execute", Place.ENTRY, "submitted", 1);
        handoff(pools + "ThreadPoolExecutor", "runWorker", Place.AROUND_RUN, null, 0);
        handoff(pools + "ScheduledThreadPoolExecutor", "delayedExecute", Place.ENTRY, "submitted", 1);
        handoff(pools + "ForkJoinTask", "<init>", Place.RETURN, "submitted", 0);
        handoff(pools + "ForkJoinTask", "doExec", Place.ENTRY, "begins", 0);
        handoff(pools + "ForkJoinTask", "doExec", Place.RETURN, "ends", 0);
    }

    private Patches() {
    }

    private static void hook(String owner, String method, Place place, int event) {
        add(owner, method, place).event = event;
    }

    private static void handoff(String owner, String method, Place place, String handoff, int task) {
        Patch patch = add(owner, method, place);
        patch.handoff = handoff;
        patch.task = task;
    }

    private static Patch add(String owner, String method, Place place) {
        Patch patch = new Patch();
        patch.method = method;
        patch.place = place;
        BY_CLASS.putIfAbsent(owner, new ArrayList<>());
        BY_CLASS.get(owner).add(patch);
        return patch;
    }

    static boolean covers(String className) {
        return BY_CLASS.containsKey(className);
    }

    static byte[] apply(String className, byte[] bytes) {
        ClassReader reader = Bytecode.reader(bytes);
        ClassWriter writer = new ClassWriter(reader, 0);
        int version = reader.readUnsignedShort(6);
        reader.accept(new ClassVisitor(Opcodes.ASM9, writer) {
            @Override
            public MethodVisitor visitMethod(int access, String name, String desc, String generic, String[] thrown) {
                MethodVisitor target = super.visitMethod(access, name, desc, generic, thrown);
                List<Patch> patches = new ArrayList<>();
                for (Patch patch : BY_CLASS.get(className)) {
                    if (patch.method.equals(name) && (access & (Opcodes.ACC_BRIDGE | Opcodes.ACC_STATIC)) == 0) {
                        patches.add(patch);
                    }
                }
                return patches.isEmpty() ? target : new MethodNode(Opcodes.ASM9, access, name, desc, generic, thrown) {
                    @Override
                    public void visitEnd() {
                        if (!isPatched(this)) {
                            for (Patch patch : patches) {
                                insert(patch, className, version, this);
                            }
                        }
                        accept(target);
                    }
                };
            }
        }, ClassReader.EXPAND_FRAMES);
        return writer.toByteArray();
    }

    /** Another agent may redefine a class with code that has already been through here. */
    private static boolean isPatched(MethodNode method) {
        for (AbstractInsnNode node : method.instructions) {
            String owner = node instanceof MethodInsnNode ? ((MethodInsnNode) node).owner : "";
            if (owner.equals(Bytecode.internalName(Hooks.class))
                    || owner.equals(Bytecode.internalName(Handoff.class))) {
                return true;
            }
        }
        return false;
    }

    private static void insert(Patch patch, String owner, int version, MethodNode method) {
        method.maxStack += 4;
        if (patch.place == Place.AROUND_RUN) {
            aroundRun(method);
        } else if (patch.place == Place.ENTRY) {
            method.instructions.insert(call(patch, method));
        } else if (patch.place != Place.THROW) {
            Bytecode.beforeReturns(method, call(patch, method));
        }
        if (patch.place == Place.EXIT || patch.place == Place.THROW) {
            Bytecode.whenThrowing(method, version, Bytecode.parameters(owner, method), call(patch, method));
        }
    }

    /** A hook gets {@code this} and the first two arguments. */
    private static InsnList call(Patch patch, MethodNode method) {
        if (patch.event == NO_EVENT) {
            return Bytecode.list(new VarInsnNode(Opcodes.ALOAD, patch.task), handoffCall(patch.handoff));
        }
        int arguments = Type.getArgumentCount(method.desc);
        InsnList call = new InsnList();
        for (int local = 0; local <= 2; local++) {
            call.add(local <= arguments ? new VarInsnNode(Opcodes.ALOAD, local) : new InsnNode(Opcodes.ACONST_NULL));
        }
        call.add(Bytecode.push(patch.event));
        call.add(Bytecode.call(Bytecode.internalName(Hooks.class), "on", EVENT));
        return call;
    }

    private static void aroundRun(MethodNode method) {
        for (AbstractInsnNode node : method.instructions.toArray()) {
            if (node instanceof MethodInsnNode && "java/lang/Runnable".equals(((MethodInsnNode) node).owner)) {
                InsnList before = Bytecode.list(new InsnNode(Opcodes.DUP), new InsnNode(Opcodes.DUP));
                before.add(handoffCall("begins"));
                method.instructions.insertBefore(node, before);
                method.instructions.insert(node, handoffCall("ends"));
            }
        }
    }

    private static AbstractInsnNode handoffCall(String name) {
        return Bytecode.call(Bytecode.internalName(Handoff.class), name, TASK);
    }
}
