package faultline.agent.instrument;

import faultline.agent.probe.Bytes;
import faultline.agent.probe.Methods;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.FrameNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;

/**
 * Puts probes into one method.
 *
 * <p>A block is a run of lines that are sure to begin once its first has: it ends at whatever can jump, throw or call.
 * One probe at its start therefore counts each of its lines exactly, the one that throws included.
 */
final class MethodProbes {
    private static final class Block {
        private final List<Integer> lines = new ArrayList<>(2);
        /** The classes whose static fields it reads, and whose initialisers it thus depends on. */
        private final Set<String> uses = new LinkedHashSet<>();
        /** The first instruction of its probe. */
        private VarInsnNode load;
        /** True in a loop, but not in a recursive method, since each inlined probe enlarges the method's frame. */
        private boolean isInlined;
        /** Whether it follows a call in a loop, during which another test may have begun. */
        private boolean resumes;
    }

    private final ClassNode type;
    private final MethodNode method;
    private final LineMap lineMap;
    private final Project project;
    private final MethodLines lines;
    /** The local variable that holds the target of the probes. */
    private final int local;
    /** Stands for the method's code outside any block, as all of a test is. */
    private final Block entry = new Block();
    private final List<Block> blocks = new ArrayList<>();
    private final Map<Object, LabelNode> movedAllocations = new HashMap<>();

    MethodProbes(ClassNode type, MethodNode method, LineMap lineMap, Project project) {
        this.type = type;
        this.method = method;
        this.lineMap = lineMap;
        this.project = project;
        lines = new MethodLines(lineMap);
        local = method.maxLocals;
    }

    /** Whether another tool has handed back a class that already went through here. */
    static boolean arePresent(ClassNode type) {
        for (MethodNode method : type.methods) {
            for (AbstractInsnNode node = method.instructions.getFirst(); node != null; node = node.getNext()) {
                if (ProbeCalls.isProbe(node)) {
                    return true;
                }
            }
        }
        return false;
    }

    int blockCount() {
        return blocks.size();
    }

    /**
     * Finds the blocks. {@code compiled} is the method before any other agent changed it. Unless {@code isExact}, only
     * jumps end a block, and no probe renews its target.
     */
    void cover(MethodNode compiled, boolean isExact) {
        if (!lineMap.sources.isEmpty()) {
            lines.measure(compiled);
        }
        Flow flow = new Flow(type.name, method);
        int jacocoLocal = compiled == method ? -1 : flow.jacocoLocal();
        List<Integer> linesBegun = new ArrayList<>();
        Block block = entry;
        int number = 0;
        boolean beginsTestLine = false;
        boolean inBlock = false;
        boolean inStep = false;
        boolean atHandler = false;
        boolean mayHaveWaited = false;
        for (int at = 0; at < flow.nodes.length; at++) {
            // JaCoCo's probes are no part of a line, and must not hide what it begins with.
            at = flow.afterJacocoProbes(at, jacocoLocal);
            AbstractInsnNode node = flow.nodes[at];
            int opcode = node.getOpcode();
            if (node instanceof LineNumberNode) {
                number = ((LineNumberNode) node).line;
                LineMap.Range range = lineMap.rangeOf(number);
                beginsTestLine |= range.isTest;
                if (range.source >= 0) {
                    linesBegun.add(lines.indexOf(number));
                }
            } else if (flow.isTarget(at)) {
                inBlock = false;
                inStep = false;
                atHandler = flow.isHandler(at);
            }
            // javac lets a handler cover its own first store, and C1 refuses a method with a call in that range.
            boolean storesException = atHandler && opcode == Opcodes.ASTORE;
            atHandler &= opcode < 0;
            if (opcode < 0 || storesException && !flow.precedesTarget(at)
                    || !linesBegun.isEmpty() && flow.skipsRestOfLine(at, number)) {
                continue;
            }
            if (!linesBegun.isEmpty()) {
                if (!inBlock) {
                    block = startBlock(node, flow.isInLoop(at) && !flow.isRecursive(), mayHaveWaited);
                    mayHaveWaited = false;
                }
                block.lines.addAll(linesBegun);
                linesBegun.clear();
                inBlock = true;
                inStep = false;
            }
            if (beginsTestLine && !inStep) {
                insertBefore(node, Bytecode.list(ProbeCalls.call("step", "()V")));
                block = entry;
                inBlock = false;
                inStep = true;
            }
            beginsTestLine = false;
            if (opcode == Opcodes.GETSTATIC) {
                noteUse(block, ((FieldInsnNode) node).owner);
            }
            inBlock &= isExact ? flow.continues(at) : !Instructions.isBranch(opcode);
            inStep &= !Instructions.isCall(opcode);
            mayHaveWaited |= isExact && Instructions.isCall(opcode) && flow.isInLoop(at);
        }
    }

    private Block startBlock(AbstractInsnNode first, boolean isInlined, boolean resumes) {
        Block block = new Block();
        block.isInlined = isInlined;
        block.resumes = resumes;
        block.load = new VarInsnNode(Opcodes.ALOAD, local);
        insertBefore(first, Bytecode.list(block.load));
        blocks.add(block);
        return block;
    }

    private void insertBefore(AbstractInsnNode instruction, InsnList probe) {
        if (instruction.getOpcode() == Opcodes.NEW) {
            // Frames name an unconstructed object by the label at its NEW, which the probe would come between.
            LabelNode moved = new LabelNode();
            AbstractInsnNode before = instruction.getPrevious();
            for (; before != null && before.getOpcode() < 0; before = before.getPrevious()) {
                movedAllocations.put(before, moved);
            }
            probe.add(moved);
        }
        method.instructions.insertBefore(instruction, probe);
    }

    private void noteUse(Block block, String owner) {
        if (!owner.equals(type.name) && !block.uses.contains(owner) && project.mayHold(owner)) {
            block.uses.add(owner);
        }
    }

    /**
     * Completes the probes, now that the method's {@code place} in a slab is known. Even a method without
     * lines reports its entry, which tells that the test uses the class.
     */
    void finish(int number, int place) {
        int next = Math.max(0, place);
        for (Block block : blocks) {
            method.instructions.insert(block.load, ProbeCalls.hit(next++, block.isInlined));
            if (block.resumes) {
                method.instructions.insert(block.load, ProbeCalls.resume(local));
            }
        }
        patchFrames();
        if (blocks.isEmpty()) {
            method.instructions.insert(Bytecode.list(Bytecode.push(number), ProbeCalls.call("visit", "(I)V")));
        } else {
            InsnList frame = Bytecode.frame(type.version, Bytecode.parameters(type.name, method), ProbeCalls.TARGET);
            method.instructions.insert(new VarInsnNode(Opcodes.ASTORE, method.maxLocals++));
            method.instructions.insert(
                    place == Methods.NO_ROOM ? ProbeCalls.enter(number) : ProbeCalls.enterPlaced(number, frame));
        }
        method.maxStack += 2;
        if ("<clinit>".equals(method.name)) {
            Bytecode.beforeReturns(method, Bytecode.list(ProbeCalls.call("initialiserReturns", "()V")));
            InsnList onThrow = Bytecode.list(ProbeCalls.call("initialiserThrows", "()V"));
            Bytecode.whenThrowing(method, type.version, new Object[0], onThrow);
            method.instructions.insert(Bytecode.list(
                    new LdcInsnNode(type.name.replace('/', '.')),
                    ProbeCalls.call("initialiserBegins", "(Ljava/lang/String;)V")));
        }
    }

    private void patchFrames() {
        for (AbstractInsnNode node = method.instructions.getFirst(); node != null; node = node.getNext()) {
            if (node instanceof FrameNode) {
                FrameNode frame = (FrameNode) node;
                followAllocations(frame.local);
                followAllocations(frame.stack);
                if (!blocks.isEmpty()) {
                    declareTarget(frame.local);
                }
            }
        }
    }

    private void followAllocations(List<Object> types) {
        for (int index = 0; index < types.size(); index++) {
            while (types.get(index) instanceof LabelNode && movedAllocations.containsKey(types.get(index))) {
                types.set(index, movedAllocations.get(types.get(index)));
            }
        }
    }

    private void declareTarget(List<Object> locals) {
        int slots = 0;
        for (Object held : locals) {
            slots += Opcodes.LONG.equals(held) || Opcodes.DOUBLE.equals(held) ? 2 : 1;
        }
        for (; slots < local; slots++) {
            locals.add(Opcodes.TOP);
        }
        locals.add(ProbeCalls.TARGET);
    }

    void describe(Bytes out) {
        out.text(blocks.isEmpty() ? "" : AspectJ.nameInSource(method)).text(blocks.isEmpty() ? "" : method.desc);
        lines.describe(out);
        describeUses(entry, out);
        out.number(blocks.size());
        for (Block block : blocks) {
            out.number(block.lines.size());
            for (int line : block.lines) {
                out.number(line);
            }
            describeUses(block, out);
        }
    }

    private static void describeUses(Block block, Bytes out) {
        out.number(block.uses.size());
        for (String used : block.uses) {
            out.text(used.replace('/', '.'));
        }
    }
}
