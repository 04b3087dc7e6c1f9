package faultline.agent.instrument;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Says which source line a class's line number stands for.
 *
 * <p>Kotlin copies an inline function into its callers, numbers the copy past the end of the file, and explains the
 * numbers in a source map (JSR 45). So a test class can hold production lines. {@link AspectJ} copies too.
 */
final class LineMap {
    /** Consecutive line numbers from one file. */
    static final class Range {
        /** The index in {@link LineMap#sources}, or -1 if this is not production code. */
        int source = -1;
        boolean isTest;
        /** The class that the lines were copied from, or empty for the class's own. */
        String inlinedFrom = "";
        private int start;
        private int end = Integer.MAX_VALUE;
        private int sourceStart;
        private int numbersPerLine = 1;

        int sourceLine(int number) {
            return sourceStart + (number - start) / numbersPerLine;
        }
    }

    private static final Range FOREIGN = new Range();

    final List<Project.Source> sources;
    private final List<Range> ranges = new ArrayList<>();
    /** The methods that are wholly copies from another file. */
    private final Map<MethodNode, Range> copies = new HashMap<>();
    private final Project project;

    LineMap(Project project, Output output, ClassNode type) throws IOException {
        this.project = project;
        sources = new ArrayList<>();
        if (AspectJ.isWoven(type)) {
            addWoven(type);
        }
        if (type.sourceDebug != null && type.sourceDebug.contains("*S Kotlin\n")) {
            readSourceMap(output, type);
        } else {
            ranges.add(range(output, type.name, fileName(type)));
        }
    }

    private LineMap(LineMap ofClass, Range only) {
        project = ofClass.project;
        sources = ofClass.sources;
        ranges.add(only);
    }

    /** The map that holds for one method. */
    LineMap within(MethodNode method) {
        return copies.containsKey(method) ? new LineMap(this, copies.get(method)) : this;
    }

    private static String fileName(ClassNode type) {
        String outerName = type.name.substring(type.name.lastIndexOf('/') + 1).split("\\$", -1)[0];
        return type.sourceFile != null ? type.sourceFile : outerName + ".java";
    }

    private void addWoven(ClassNode type) throws IOException {
        Range madeUp = new Range();
        madeUp.end = AspectJ.MADE_UP_LINE + 1;
        ranges.add(madeUp);
        for (MethodNode method : type.methods) {
            if (AspectJ.isAdvice(method)) {
                ClassNode aspect = AspectJ.aspectOf(method, project);
                Range range = new Range();
                if (aspect != null) {
                    range = range(project.outputOf(aspect.name, null), aspect.name, fileName(aspect));
                    range.inlinedFrom = aspect.name.replace('/', '.');
                }
                copies.put(method, range);
            }
        }
    }

    Range rangeOf(int number) {
        for (Range range : ranges) {
            if (number > 0 && number >= range.start && number < range.end) {
                return range;
            }
        }
        return FOREIGN;
    }

    private Range range(Output output, String className, String fileName) throws IOException {
        Range range = new Range();
        range.isTest = output != null && output.isTest;
        Project.Source source = output == null || output.isTest ? null : project.source(output, className, fileName);
        if (source != null && !source.isGenerated) {
            range.source = indexOf(source);
        }
        return range;
    }

    /** Adds the source if it is new. */
    private int indexOf(Project.Source source) {
        for (int index = 0; index < sources.size(); index++) {
            if (sources.get(index).path.equals(source.path) && sources.get(index).module.equals(source.module)) {
                return index;
            }
        }
        sources.add(source);
        return sources.size() - 1;
    }

    private void readSourceMap(Output output, ClassNode type) throws IOException {
        String[] lines = type.sourceDebug.substring(type.sourceDebug.indexOf("*F\n") + 3).split("\n");
        Map<String, String[]> files = new HashMap<>();
        int at = 0;
        // "+ 2 Money.kt", then the class "shop/MoneyKt".
        for (; lines[at].startsWith("+ "); at += 2) {
            String[] parts = lines[at].split(" ", 3);
            files.put(parts[1], new String[] {lines[at + 1], parts[2]});
        }
        String[] file = null;
        // "sourceStart#file,lines:start,numbersPerLine", where all but the two starts may be missing.
        for (at++; at < lines.length && !lines[at].startsWith("*"); at++) {
            String[] sides = lines[at].split(":");
            String[] from = sides[0].split(",");
            String[] to = sides[1].split(",");
            String[] lineAndFile = from[0].split("#");
            file = lineAndFile.length > 1 ? files.get(lineAndFile[1]) : file;
            Range range = range(file[0].equals(type.name) ? output : project.outputOf(file[0], null), file[0], file[1]);
            range.sourceStart = Integer.parseInt(lineAndFile[0]);
            range.start = Integer.parseInt(to[0]);
            range.numbersPerLine = to.length > 1 ? Integer.parseInt(to[1]) : 1;
            range.end = range.start + range.numbersPerLine * (from.length > 1 ? Integer.parseInt(from[1]) : 1);
            if (range.start != range.sourceStart || !file[0].equals(type.name)) {
                range.inlinedFrom = file[0].replace('/', '.');
            }
            ranges.add(range);
        }
    }
}
