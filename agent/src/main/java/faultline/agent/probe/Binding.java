package faultline.agent.probe;

/** Ties a thread to a scope. A thread's bindings form a stack, since one piece of work can run inside another. */
final class Binding {
    private static final ThreadLocal<Binding> TOP = new InheritableThreadLocal<Binding>() {
        @Override
        protected Binding childValue(Binding creator) {
            Binding live = live(creator);
            return live == null ? null : new Binding(live.scope, true, null, null);
        }
    };

    final Scope scope;
    /** Whether the thread only helps the scope, having been started by it or handed a task. */
    final boolean helping;
    private final Object task;
    private final Binding below;

    private Binding(Scope scope, boolean helping, Object task, Binding below) {
        this.scope = scope;
        this.helping = helping;
        this.task = task;
        this.below = below;
    }

    /** This thread's innermost binding, or null. */
    static Binding current() {
        return live(TOP.get());
    }

    /** Passes over scopes that have ended, which any thread may have reported. */
    private static Binding live(Binding top) {
        Binding binding = top;
        while (binding != null && !binding.helping && !binding.scope.open) {
            binding = binding.below;
        }
        return binding;
    }

    static void own(Scope scope) {
        TOP.set(new Binding(scope, false, null, current()));
    }

    static void help(Scope scope, Object task) {
        TOP.set(new Binding(scope, true, task, current()));
    }

    static void stopHelping(Object task) {
        for (Binding binding = TOP.get(); binding != null; binding = binding.below) {
            if (binding.task == task) {
                TOP.set(binding.below);
                return;
            }
        }
    }
}
