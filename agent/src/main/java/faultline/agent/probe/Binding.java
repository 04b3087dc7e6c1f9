package faultline.agent.probe;

import java.lang.ref.WeakReference;

/** Ties a thread to a scope. A thread's bindings form a stack, since one piece of work can run inside another. */
final class Binding {
    final Scope scope;
    /** Whether the thread only helps the scope, having been started by it or handed a task. */
    final boolean helping;
    /** The task that the thread was handed, or null. Weak, because a task that throws leaves its binding behind. */
    private final WeakReference<Object> task;
    private final Binding below;

    private Binding(Scope scope, boolean helping, WeakReference<Object> task, Binding below) {
        this.scope = scope;
        this.helping = helping;
        this.task = task;
        this.below = below;
    }

    /** This thread's innermost binding, or null. It passes over scopes that the thread ran and that have ended. */
    static Binding current() {
        Binding binding = Threads.top();
        while (binding != null && !binding.helping && !binding.scope.open) {
            binding = binding.below;
        }
        return binding;
    }

    /** The first binding of a thread that this one creates, or null. */
    static Binding forNewThread() {
        Binding creator = current();
        return creator == null ? null : new Binding(creator.scope, true, null, null);
    }

    /** Makes this thread the one that runs the scope. */
    static void own(Scope scope) {
        Threads.setTop(new Binding(scope, false, null, current()));
    }

    static void help(Scope scope, Object task) {
        Threads.setTop(new Binding(scope, true, new WeakReference<>(task), current()));
    }

    static void stopHelping(Object task) {
        for (Binding binding = Threads.top(); binding != null; binding = binding.below) {
            if (binding.task != null && binding.task.get() == task) {
                Threads.setTop(binding.below);
                return;
            }
        }
    }
}
