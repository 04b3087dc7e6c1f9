package faultline.agent.probe;

import java.lang.ref.WeakReference;
import java.util.concurrent.atomic.AtomicReferenceArray;

/**
 * Keeps each thread's {@link Binding}s outside the thread, where a test's check for leaked thread-locals cannot find
 * them.
 *
 * <p>It is a hash table with weak keys. It takes no locks, because the scheduler of virtual threads makes threads too.
 */
public final class Threads {
    private static final int BUCKETS = 1 << 13;
    /** How far an insertion looks for collected threads, so that a million live ones do not make it slow. */
    private static final int LIVE_ENTRIES_PASSED = 8;
    private static final AtomicReferenceArray<Entry> TABLE = new AtomicReferenceArray<>(BUCKETS);

    private static final class Entry extends WeakReference<Thread> {
        /** Once the thread has started, no other reads or writes this. */
        private Binding top;
        private volatile Entry next;

        Entry(Thread thread, Binding top) {
            super(thread);
            this.top = top;
        }
    }

    private Threads() {
    }

    /** Thread's constructors call this. The new thread helps the scope that its creator works for. */
    public static void created(Object thread) {
        // A native thread that joins the JVM constructs its own Thread.
        Binding inherited = thread == Thread.currentThread() ? null : Binding.forNewThread();
        if (inherited != null) {
            insert((Thread) thread, inherited);
        }
    }

    /** The top of this thread's stack of bindings, or null. */
    static Binding top() {
        Entry entry = find(Thread.currentThread());
        return entry == null ? null : entry.top;
    }

    static void setTop(Binding top) {
        Entry entry = find(Thread.currentThread());
        if (entry == null) {
            insert(Thread.currentThread(), top);
        } else {
            entry.top = top;
        }
    }

    private static Entry find(Thread thread) {
        Entry entry = TABLE.get(bucket(thread));
        while (entry != null && entry.get() != thread) {
            entry = entry.next;
        }
        return entry;
    }

    private static void insert(Thread thread, Binding top) {
        int bucket = bucket(thread);
        Entry entry = new Entry(thread, top);
        do {
            entry.next = TABLE.get(bucket);
        } while (!TABLE.compareAndSet(bucket, entry.next, entry));
        unlinkCollected(entry);
    }

    /** Entries are only ever added at the head, so a race here can keep a dead entry but never lose a live one. */
    private static void unlinkCollected(Entry head) {
        Entry live = head;
        for (int passed = 0; live != null && passed < LIVE_ENTRIES_PASSED; passed++) {
            Entry next = live.next;
            while (next != null && next.get() == null) {
                next = next.next;
            }
            live.next = next;
            live = next;
        }
    }

    private static int bucket(Thread thread) {
        return System.identityHashCode(thread) & BUCKETS - 1;
    }
}
