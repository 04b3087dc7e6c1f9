package faultline.agent.probe;

import java.lang.ref.WeakReference;
import java.util.concurrent.atomic.AtomicReferenceArray;

/**
 * Follows a task from the test that submits it to the pool thread that runs it. The JDK's pools call this.
 *
 * <p>It takes no locks, because the scheduler of virtual threads is such a pool. A task that finds no room in the
 * table is treated like one of unknown origin.
 */
public final class Handoff {
    private static final int SLOTS = 1 << 16;
    private static final int SLOTS_TRIED = 16;

    /** Null until tests leave the main thread, so that a serial suite pays nothing. */
    private static volatile AtomicReferenceArray<Ticket> tickets;

    /** Says which scope submitted a task. It is used up when the task begins. */
    private static final class Ticket extends WeakReference<Object> {
        private volatile Scope scope;

        Ticket(Object task, Scope scope) {
            super(task);
            this.scope = scope;
        }
    }

    private Handoff() {
    }

    static void enable() {
        if (tickets == null) {
            tickets = new AtomicReferenceArray<>(SLOTS);
        }
    }

    /** Called on the thread that hands the task to a pool. */
    public static void submitted(Object task) {
        Binding binding = tickets == null || task == null ? null : Binding.current();
        if (binding == null) {
            return;
        }
        Ticket ticket = new Ticket(task, binding.scope);
        for (int attempt = 0; attempt < SLOTS_TRIED; attempt++) {
            int slot = slot(task, attempt);
            Ticket held = tickets.get(slot);
            if ((held == null || held.get() == null) && tickets.compareAndSet(slot, held, ticket)) {
                return;
            }
        }
    }

    /** Called on the pool's thread, which then helps the task's scope until {@link #ends}. */
    public static void begins(Object task) {
        if (tickets == null) {
            return;
        }
        Scope owner = null;
        for (int attempt = 0; attempt < SLOTS_TRIED; attempt++) {
            int slot = slot(task, attempt);
            Ticket ticket = tickets.get(slot);
            if (ticket == null || ticket.get() != task) {
                continue;
            }
            if (owner == null) {
                owner = tickets.compareAndSet(slot, ticket, null) ? ticket.scope : null;
            } else if (owner != ticket.scope) {
                // Two tests submitted one object, and its runs cannot be told apart.
                owner = Scopes.NOBODY;
                ticket.scope = Scopes.NOBODY;
            }
        }
        Binding.help(owner == null ? Scopes.ROOT : owner, task);
        Scopes.followThread();
    }

    public static void ends(Object task) {
        if (tickets != null) {
            Binding.stopHelping(task);
            Scopes.followThread();
        }
    }

    private static int slot(Object task, int attempt) {
        return (System.identityHashCode(task) + attempt) & (SLOTS - 1);
    }
}
