package faultline.agent.probe;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.IntConsumer;
import org.junit.After;
import org.junit.Before;

/** Plays the parts of a test framework, of instrumented code and of the patched JDK. */
abstract class Fixture {
    private final List<ExecutorService> threads = new ArrayList<>();
    private final List<Scope> scopes = new ArrayList<>();
    /** A production method of one block. */
    private final int method = Methods.reserve(1);
    private final int place = Methods.define(method, 1);

    @Before
    public void reset() {
        Scopes.reset();
    }

    @After
    public void endScopesAndThreads() throws InterruptedException {
        for (int index = scopes.size() - 1; index >= 0; index--) {
            if (scopes.get(index).open) {
                end(scopes.get(index));
            }
        }
        for (ExecutorService thread : threads) {
            stop(thread);
        }
    }

    /** A thread that is created now, by this one, and then waits for work. */
    ExecutorService newThread() {
        ExecutorService executor = Executors.newSingleThreadExecutor(work -> {
            Thread thread = new Thread(work);
            Threads.created(thread);
            return thread;
        });
        on(executor, () -> null);
        synchronized (threads) {
            threads.add(executor);
        }
        return executor;
    }

    static void stop(ExecutorService executor) throws InterruptedException {
        if (!executor.isShutdown()) {
            Thread thread = on(executor, Thread::currentThread);
            executor.shutdown();
            thread.join();
        }
    }

    static <T> T on(ExecutorService thread, Callable<T> work) {
        try {
            return thread.submit(work).get();
        } catch (Exception failure) {
            throw new AssertionError(failure);
        }
    }

    /** Runs {@code work} on {@code count} new threads at once, giving each its index. */
    void race(int count, IntConsumer work) throws Exception {
        CyclicBarrier start = new CyclicBarrier(count);
        List<Future<?>> results = new ArrayList<>();
        for (int index = 0; index < count; index++) {
            int own = index;
            results.add(newThread().submit(() -> {
                start.await();
                work.accept(own);
                return null;
            }));
        }
        for (Future<?> result : results) {
            result.get();
        }
    }

    Scope begin(Scope group, Scope.Kind kind) {
        Scope scope = Scopes.begin(group, kind, "ATest", "", "");
        synchronized (scopes) {
            scopes.add(scope);
        }
        return scope;
    }

    Scope beginTest() {
        return begin(null, Scope.Kind.TEST);
    }

    static void end(Scope scope) {
        Scopes.end(scope, Outcome.PASSED, "");
    }

    /** Runs the method's probes as the instrumented method would, and returns their target. */
    Object runMethod(int times) {
        Object target = null;
        for (int call = 0; call < times; call++) {
            target = MainThread.isCurrent() ? null : Probes.enterElsewhere(method);
            Probes.hit(target, place);
        }
        return target;
    }

    /** How often an open scope has run the method. */
    long count(Scope scope) {
        Lanes.moveCountsTo(scope);
        Counters counters = scope.counters(method, false);
        return counters.slots[counters.slotOf(place)];
    }
}
