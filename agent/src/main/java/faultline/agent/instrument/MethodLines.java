package faultline.agent.instrument;

import faultline.agent.probe.Bytes;
import java.util.LinkedHashMap;
import java.util.Map;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.MethodNode;

/** The production lines of one method, each with the kinds and number of its instructions. */
final class MethodLines {
    private static final class Line {
        private int index;
        private int kinds;
        private int size;
    }

    private final Map<Integer, Line> byNumber = new LinkedHashMap<>();
    private final LineMap lineMap;

    MethodLines(LineMap lineMap) {
        this.lineMap = lineMap;
    }

    void measure(MethodNode method) {
        Line line = null;
        for (AbstractInsnNode node = method.instructions.getFirst(); node != null; node = node.getNext()) {
            if (node instanceof LineNumberNode) {
                int number = ((LineNumberNode) node).line;
                line = lineMap.rangeOf(number).source < 0 ? null : line(number);
            } else if (line != null && node.getOpcode() >= 0) {
                line.kinds |= Instructions.kind(node.getOpcode());
                line.size++;
            }
        }
    }

    int indexOf(int number) {
        return line(number).index;
    }

    private Line line(int number) {
        Line line = byNumber.get(number);
        if (line == null) {
            line = new Line();
            line.index = byNumber.size();
            byNumber.put(number, line);
        }
        return line;
    }

    void describe(Bytes out) {
        out.number(byNumber.size());
        for (Map.Entry<Integer, Line> entry : byNumber.entrySet()) {
            LineMap.Range range = lineMap.rangeOf(entry.getKey());
            out.number(range.source).number(range.sourceLine(entry.getKey())).text(range.inlinedFrom);
            out.number(entry.getValue().kinds).number(entry.getValue().size);
        }
    }
}
