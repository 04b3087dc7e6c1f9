package faultline.agent.probe;

import faultline.agent.hotspot.DontInline;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.zip.CRC32;

/** Writes this JVM's file. docs/recording.md has the format, and src/record reads it. */
public final class Recording {
    /** Why some code has no coverage. The recording stores the ordinal. */
    public enum Gap {
        METHOD_TOO_LARGE,
        UNREADABLE_CLASS,
        ISOLATED_CLASS,
        NO_LINE_NUMBERS,
        UNATTRIBUTED,
        HOOK_FAILED,
        OTHER_VERSION,
        TOO_LARGE_TO_COMPILE
    }

    private static final int VERSION = 1;
    private static final int HEADER = 1;
    private static final int CLASS = 2;
    private static final int BEGIN = 3;
    private static final int HITS = 4;
    private static final int END = 5;
    private static final int GAP = 6;

    /** The most that a buffer keeps of the tests' heap between records. */
    private static final int BUFFER_BYTES = 64 * 1024;

    private static final Bytes RECORD = new Bytes();
    private static final Bytes UNFLUSHED = new Bytes();
    private static final CRC32 CHECKSUM = new CRC32();
    /** A stream and not a channel, which a test's interrupt would close. */
    private static OutputStream out;
    /** Earlier methods are described in an earlier file of this JVM. */
    private static int firstMethod;

    private Recording() {
    }

    public static synchronized void open(File folder, String module, String suite) throws IOException {
        close();
        long started = System.currentTimeMillis();
        File file = new File(folder, started + ".jvm");
        while (!file.createNewFile()) {
            file = new File(folder, ++started + ".jvm");
        }
        out = new FileOutputStream(file);
        firstMethod = Methods.count();
        start(HEADER).number(VERSION).text(module).text(suite);
        finish();
        flush();
    }

    public static synchronized void close() throws IOException {
        flush();
        if (out != null) {
            out.close();
            out = null;
        }
    }

    public static synchronized void describeClass(Bytes description) {
        start(CLASS).append(description);
        finish();
    }

    public static synchronized void gap(Gap gap, String subject) {
        start(GAP).number(gap.ordinal()).text(subject);
        finish();
    }

    static synchronized void begin(int scope, int parent, Scope.Kind kind, String className, String name, String key) {
        start(BEGIN).number(scope).number(parent).number(kind.ordinal()).text(className).text(name).text(key);
        finish();
    }

    @DontInline
    static synchronized void hits(int scope, Hits hits, boolean withOrder) {
        if (hits.isEmpty()) {
            return;
        }
        Bytes record = start(HITS).number(scope).number(withOrder ? 1 : 0);
        for (Counters counters = hits.latest; counters != null; counters = counters.earlier) {
            if (counters.method >= firstMethod) {
                append(record, counters, withOrder);
            }
        }
        for (int word = 0; word < hits.visited.length; word++) {
            for (long bits = hits.visited[word]; bits != 0; bits &= bits - 1) {
                int method = word * Long.SIZE + Long.numberOfTrailingZeros(bits);
                if (method >= firstMethod) {
                    record.number(method);
                }
            }
        }
        finish();
    }

    private static void append(Bytes record, Counters counters, boolean withOrder) {
        long[] slots = counters.slots;
        record.number(counters.method);
        int firstPlace = Math.max(0, Methods.firstPlace(counters.method));
        int blocks = Methods.blocks(counters.method);
        for (int block = 0; block < blocks; block++) {
            int slot = counters.slotOf(firstPlace + block);
            long count = slots[slot];
            record.number(count);
            if (withOrder && count != 0) {
                // Threads that share a clock can set it back.
                record.number(Math.max(0, slots[slot + Counters.FIRST] - counters.scope.startTime));
                record.number(Math.max(0, slots[slot + Counters.LAST] - counters.scope.startTime));
            }
        }
    }

    static synchronized void end(int scope, Outcome outcome, long micros, String trace) {
        start(END).number(scope).number(outcome.ordinal()).number(micros).text(trace);
        finish();
    }

    private static Bytes start(int tag) {
        RECORD.length = 0;
        return RECORD.number(tag);
    }

    @DontInline
    private static void finish() {
        CHECKSUM.reset();
        CHECKSUM.update(RECORD.array, 0, RECORD.length);
        UNFLUSHED.number(RECORD.length).append(RECORD).number(CHECKSUM.getValue());
        RECORD.clear(BUFFER_BYTES);
        if (UNFLUSHED.length > BUFFER_BYTES / 4) {
            flush();
        }
    }

    @DontInline
    static synchronized void flush() {
        try {
            if (out != null) {
                out.write(UNFLUSHED.array, 0, UNFLUSHED.length);
            }
        } catch (IOException diskFull) {
            // Nothing may follow a torn record. The reader keeps all before it, and reports the cut.
            out = null;
        }
        UNFLUSHED.clear(BUFFER_BYTES);
    }
}
