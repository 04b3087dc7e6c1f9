package faultline.agent.hook;

import java.io.PrintWriter;
import java.io.StringWriter;

/** Prints a failure's stack trace at a bounded size, shortening messages before frames. */
final class Traces {
    private static final int MESSAGE_CHARACTERS = 8 << 10;
    private static final int TRACE_CHARACTERS = 256 << 10;

    private Traces() {
    }

    static String print(Object failure) {
        if (failure == null) {
            return "";
        }
        StringWriter printed = new StringWriter();
        try {
            ((Throwable) failure).printStackTrace(new PrintWriter(printed));
        } catch (RuntimeException | VirtualMachineError unprintable) {
            return failure.getClass().getName();
        }
        StringBuffer text = printed.getBuffer();
        StringBuilder trace = new StringBuilder();
        int room = MESSAGE_CHARACTERS;
        int start = 0;
        while (start < text.length() && trace.length() < TRACE_CHARACTERS) {
            int end = start;
            while (end < text.length() && text.charAt(end) != '\n') {
                end++;
            }
            if (end - start > 4 && "\tat ".equals(text.substring(start, start + 4))) {
                room = MESSAGE_CHARACTERS;
                trace.append(text, start, Math.min(end, start + room)).append('\n');
            } else if (room > 0) {
                trace.append(text, start, Math.min(end, start + room)).append('\n');
                room -= end - start + 1;
            }
            start = end + 1;
        }
        return trace.toString();
    }
}
