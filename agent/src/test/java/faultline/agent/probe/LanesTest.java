package faultline.agent.probe;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertNotNull;
import static org.junit.Assert.assertNull;
import static org.junit.Assert.assertSame;
import static org.junit.Assert.assertTrue;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import org.junit.Test;

public class LanesTest extends Fixture {
    @Test
    public void countsAreExactWithMoreThreadsThanLanes() throws Exception {
        race(Lanes.MOST_WORKERS + 3, index -> {
            for (int round = 0; round < 50; round++) {
                Scope test = beginTest();
                runMethod(2000 + index);
                assertEquals(2000 + index, count(test));
                end(test);
            }
        });
    }

    @Test
    public void aWorkerGetsTheLaneOfOneThatHasEndedWithoutItsCounts() throws Exception {
        List<ExecutorService> workers = new ArrayList<>();
        List<Scope> tests = new ArrayList<>();
        for (int index = 0; index <= Lanes.MOST_WORKERS; index++) {
            workers.add(newThread());
            tests.add(on(workers.get(index), this::beginTest));
        }
        assertNull(on(workers.get(Lanes.MOST_WORKERS), Lanes::current));
        Lane lane = on(workers.get(0), Lanes::current);
        assertNotNull(lane);
        assertSame(lane, on(workers.get(0), () -> runMethod(7)));
        stop(workers.get(0));

        ExecutorService successor = newThread();
        Scope test = on(successor, this::beginTest);
        assertSame(lane, on(successor, () -> runMethod(1)));
        assertEquals(7, count(tests.get(0)));
        assertEquals(1, count(test));
    }

    @Test
    public void aWorkerLeavesItsSlabWhileItHelpsAnotherTest() {
        ExecutorService worker = newThread();
        Scope own = on(worker, this::beginTest);
        Scope other = beginTest();
        Object task = new Object();
        Handoff.submitted(task);
        on(worker, () -> {
            runMethod(1);
            Handoff.begins(task);
            assertTrue(runMethod(10) instanceof Counters);
            Handoff.ends(task);
            assertSame(Lanes.current(), runMethod(100));
            return null;
        });
        assertEquals(101, count(own));
        assertEquals(10, count(other));
    }
}
