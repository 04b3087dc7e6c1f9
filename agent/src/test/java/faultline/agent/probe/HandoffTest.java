package faultline.agent.probe;

import static org.junit.Assert.assertNull;
import static org.junit.Assert.assertSame;

import java.lang.ref.WeakReference;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.Before;
import org.junit.Test;

public class HandoffTest extends Fixture {
    private ExecutorService pool;
    private ExecutorService worker;
    private Scope first;
    private Scope second;

    @Before
    public void overlapTwoTests() {
        pool = newThread();
        worker = newThread();
        first = beginTest();
        second = on(worker, this::beginTest);
    }

    private Scope creditedWith(Object task) {
        return on(pool, () -> {
            Handoff.begins(task);
            Scope scope = Scopes.ofThisThread();
            Handoff.ends(task);
            return scope;
        });
    }

    private Object submitFromSecond(Object task) {
        return on(worker, Executors.callable(() -> Handoff.submitted(task), task));
    }

    @Test
    public void aTaskWorksOnceForTheTestThatSubmittedIt() {
        Object task = new Object();
        Handoff.submitted(task);
        assertSame(second, creditedWith(submitFromSecond(new Object())));
        assertSame(first, creditedWith(task));
        assertSame(Scopes.NOBODY, creditedWith(task));
    }

    @Test
    public void aTaskThatTwoTestsSubmittedWorksForNeither() {
        Object task = new Object();
        Handoff.submitted(task);
        submitFromSecond(task);
        assertSame(Scopes.NOBODY, creditedWith(task));
        assertSame(Scopes.NOBODY, creditedWith(task));
    }

    @Test
    public void aTaskInsideAnotherGivesTheThreadBack() {
        Object outer = new Object();
        Handoff.submitted(outer);
        on(pool, Executors.callable(() -> Handoff.begins(outer)));
        assertSame(second, creditedWith(submitFromSecond(new Object())));
        assertSame(first, on(pool, Scopes::ofThisThread));
    }

    @Test
    public void noTaskIsKeptAliveThoughItNeverRunsOrNeverEnds() {
        Object[] task = {new Object()};
        WeakReference<Object> watched = new WeakReference<>(task[0]);
        Handoff.submitted(task[0]);
        Handoff.submitted(task[0]);
        on(pool, Executors.callable(() -> Handoff.begins(task[0])));
        task[0] = null;
        System.gc();
        assertNull(watched.get());
    }

    @Test
    public void tasksThatAreSubmittedAtOnceKeepTheirTests() throws Exception {
        race(4, index -> {
            Scope test = beginTest();
            // Together more than the table holds, so its slots must be used again.
            for (int batch = 0; batch < 40; batch++) {
                Object[] tasks = new Object[500];
                for (int at = 0; at < tasks.length; at++) {
                    tasks[at] = new Object();
                    Handoff.submitted(tasks[at]);
                }
                on(pool, Executors.callable(() -> {
                    for (Object task : tasks) {
                        Handoff.begins(task);
                        assertSame(test, Scopes.ofThisThread());
                        Handoff.ends(task);
                    }
                }));
            }
        });
    }
}
