package faultline.agent.hook;

import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;

/**
 * Prints a failure's stack trace in the JDK's format, masked and at a bounded size.
 *
 * <p>The JDK's own printing would copy each message whole, and a large one can exhaust the heap.
 */
public final class Traces {
    private static final int MESSAGE_CHARACTERS = 8 << 10;
    private static final int TRACE_CHARACTERS = 256 << 10;

    private final StringBuilder text = new StringBuilder();
    private final Set<String> secrets = SecretValues.current();
    private final Set<Throwable> printed = Collections.newSetFromMap(new IdentityHashMap<>());

    private Traces() {
    }

    /** Empty for null. */
    public static String print(Object failure) {
        if (failure == null) {
            return "";
        }
        Traces trace = new Traces();
        try {
            trace.addWithCauses((Throwable) failure, "", "", new StackTraceElement[0]);
            return trace.text.toString();
        } catch (RuntimeException | VirtualMachineError unprintable) {
            return trace.text.length() > 0 ? trace.text.toString() : failure.getClass().getName();
        }
    }

    /** Why a test was skipped, from a text or an exception. Its frames would tell nothing. Empty for null. */
    static String reason(Object reason) {
        try {
            return reason == null ? "" : Secrets.mask(String.valueOf(reason.toString()), MESSAGE_CHARACTERS);
        } catch (RuntimeException | VirtualMachineError unprintable) {
            return "";
        }
    }

    private void addWithCauses(Throwable first, String indentation, String caption, StackTraceElement[] enclosing) {
        StackTraceElement[] outer = enclosing;
        for (Throwable next = first; next != null && hasRoom() && printed.add(next); next = next.getCause()) {
            String title = title(next);
            text.append(indentation).append(next == first ? caption : "Caused by: ").append(title).append('\n');
            StackTraceElement[] frames = next.getStackTrace();
            addFrames(frames, outer, indentation);
            for (Throwable suppressed : next.getSuppressed()) {
                addWithCauses(suppressed, indentation + '\t', "Suppressed: ", frames);
            }
            outer = frames;
        }
    }

    private static String title(Throwable failure) {
        String message = failure.getLocalizedMessage();
        if (message != null && message.length() > MESSAGE_CHARACTERS) {
            return failure.getClass().getName() + ": " + Secrets.mask(message, MESSAGE_CHARACTERS);
        }
        // Some frameworks, such as Spock, say more here than in the message.
        return Secrets.mask(String.valueOf(failure.toString()), MESSAGE_CHARACTERS);
    }

    /** Only counts the frames that the enclosing trace ends in too. */
    private void addFrames(StackTraceElement[] frames, StackTraceElement[] outer, String indentation) {
        int shared = 0;
        while (shared < Math.min(frames.length, outer.length)
                && frames[frames.length - 1 - shared].equals(outer[outer.length - 1 - shared])) {
            shared++;
        }
        for (int frame = 0; frame < frames.length - shared && hasRoom(); frame++) {
            // Cucumber makes up frames that hold the text of a step.
            String call = Secrets.mask(frames[frame].toString(), secrets);
            text.append(indentation).append("\tat ").append(call).append('\n');
        }
        if (shared > 0) {
            text.append(indentation).append("\t... ").append(shared).append(" more\n");
        }
    }

    private boolean hasRoom() {
        return text.length() < TRACE_CHARACTERS;
    }
}
