package faultline.runner;

import faultline.agent.hook.Secrets;
import faultline.json.Json;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/** What the watched methods did during one test. The binary compares that with and without the cause. */
public final class Values {
    /** This many are kept to be shown. The rest only count towards the digest. */
    private static final int KEPT = 64;
    private static final int KEPT_CHARACTERS = 1000;
    /** Printing each call of a hot method would take longer than the budget. */
    private static final int LOOKED_AT = 20_000;

    /** For each call in progress, its receiver and arguments. */
    private static final ThreadLocal<Deque<Object[]>> CALLS = new ThreadLocal<Deque<Object[]>>() {
        @Override
        protected Deque<Object[]> initialValue() {
            return new ArrayDeque<>();
        }
    };
    private static List<Json> kept = new ArrayList<>();
    private static long digest;
    private static int count;
    private static boolean isPrinting;

    private Values() {
    }

    public static void entered(Object reachable, String method) {
        CALLS.get().push((Object[]) reachable);
    }

    public static void returned(Object value, String method) {
        note(method, "returned", value);
        leave(method);
    }

    public static void threw(Object thrown, String method) {
        note(method, "threw", thrown);
        leave(method);
    }

    public static void built(Object instance, String method) {
        note(method, "stored", instance);
    }

    public static void stored(Object value, String method) {
        note(method, "stored", value);
    }

    private static void leave(String method) {
        for (Object reachable : CALLS.get().pop()) {
            if (!Printer.isImmutable(reachable)) {
                note(method, "stored", reachable);
            }
        }
    }

    private static synchronized void note(String method, String event, Object value) {
        // A view of the project's own collection runs its code when it is printed.
        if (isPrinting || ++count > LOOKED_AT) {
            return;
        }
        isPrinting = true;
        try {
            String text = Printer.print(method, value, kept.size() < KEPT);
            digest = digest * 1_000_003 + (method + event + text).hashCode();
            if (kept.size() < KEPT) {
                String masked = Secrets.mask(text);
                String shown = masked.substring(0, Math.min(masked.length(), KEPT_CHARACTERS));
                kept.add(new Json().put("method", method).put("event", event).put("value", shown));
            }
        } finally {
            isPrinting = false;
        }
    }

    /** All since the last test ended, or null if no watched method ran. */
    static synchronized Json take() {
        Json taken = new Json().put("first", kept).put("digest", digest).put("is_whole", count <= LOOKED_AT);
        boolean isEmpty = count == 0;
        kept = new ArrayList<>();
        digest = 0;
        count = 0;
        return isEmpty ? null : taken;
    }
}
