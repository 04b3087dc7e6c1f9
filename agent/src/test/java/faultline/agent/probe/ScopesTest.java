package faultline.agent.probe;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertSame;
import static org.junit.Assert.assertTrue;

import java.util.concurrent.ExecutorService;
import org.junit.Test;

public class ScopesTest extends Fixture {
    @Test
    public void everyThreadWorksForTheOneRunningTest() {
        ExecutorService older = newThread();
        Scope test = beginTest();
        runMethod(2);
        on(older, () -> runMethod(3));
        assertEquals(5, count(test));
        assertFalse(on(older, Scopes::insideTest));
        assertTrue(on(newThread(), Scopes::insideTest));
    }

    @Test
    public void overlappingTestsKeepTheirOwnThreadsAndShareNoOthers() {
        ExecutorService shared = newThread();
        ExecutorService worker = newThread();
        Scope first = beginTest();
        Scope second = on(worker, this::beginTest);
        on(newThread(), () -> runMethod(1));
        on(on(worker, this::newThread), () -> runMethod(10));
        on(shared, () -> runMethod(100));
        assertEquals(1, count(first));
        assertEquals(10, count(second));
    }

    @Test
    public void aThreadLeftByAnOverlappingTestWorksForNobodyAndOneLeftBySetUpForLaterTests() {
        ExecutorService worker = newThread();
        Scope setUp = begin(null, Scope.Kind.SET_UP);
        ExecutorService server = newThread();
        end(setUp);
        Scope first = beginTest();
        ExecutorService leftOver = newThread();
        Scope second = on(worker, this::beginTest);
        end(first);
        assertSame(Scopes.NOBODY, on(leftOver, Scopes::ofThisThread));
        assertSame(second, on(server, Scopes::ofThisThread));
    }

    @Test
    public void workBeforeATestIsAnnouncedIsThatTests() {
        Scope group = begin(null, Scope.Kind.GROUP);
        runMethod(1);
        Scopes.approach();
        runMethod(2);
        assertEquals(2, count(begin(group, Scope.Kind.TEST)));
    }

    @Test
    public void anInitialiserTakesTheWorkOfItsOwnThreadOnly() {
        ExecutorService other = newThread();
        Scope test = beginTest();
        Scopes.beginInitialiser("Constants");
        runMethod(1);
        on(other, () -> runMethod(10));
        assertEquals(1, count(Scopes.ofThisThread()));
        Scopes.endInitialiser(Outcome.PASSED);
        runMethod(100);
        assertEquals(110, count(test));
    }

    @Test
    public void threadsCreatedAtOnceInheritTheRightTestAcrossCollections() throws Exception {
        race(4, index -> {
            Scope test = beginTest();
            ExecutorService helper = newThread();
            // Enough to put several entries, live and dead, into each bucket.
            for (int made = 1; made <= 20_000; made++) {
                Threads.created(new Thread());
                if (made % 10_000 == 0) {
                    System.gc();
                }
            }
            assertSame(test, on(helper, Binding::current).scope);
            assertSame(test, Scopes.ofThisThread());
        });
    }
}
