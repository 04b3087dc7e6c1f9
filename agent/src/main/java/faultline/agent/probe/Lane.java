package faultline.agent.probe;

import faultline.agent.hotspot.Contended;

/** A thread's claim to a {@link Slab}. It is also the clock of the scopes that the thread opens. */
@Contended
final class Lane extends Clock {
    /** For a worker, which of {@link Workers}' slabs is its own. */
    final int index;
    Thread owner;
    /** The owner while it works for a scope with this clock, and otherwise null: its probes then bypass the slab. */
    Thread counting;
    /** Whom the counts in the slab belong to. */
    Scope scope;

    Lane(int index, Thread owner) {
        this.index = index;
        this.owner = owner;
    }
}
