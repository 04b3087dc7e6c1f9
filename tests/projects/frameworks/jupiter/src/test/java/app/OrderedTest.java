package app;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

// is passed: loadsFirst; readsTheField; startsTheWorker; reusesTheWorker
// is failed: failsLater; meetsTheBrokenInitialiser; findsItStillBroken
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class OrderedTest {
    private static Worker worker;

    @Test
    @Order(1)
    void loadsFirst() {
        assertEquals(0, Rates.tax(0));
    }

    @Test
    void failsLater() {
        assertEquals(19, Rates.tax(100));
    }

    @Test
    void readsTheField() {
        assertEquals(20, Rates.TAX);
    }

    @Test
    @Order(2)
    void meetsTheBrokenInitialiser() {
        Rates.Broken.limit();
    }

    @Test
    void findsItStillBroken() {
        Rates.Broken.limit();
    }

    @Test
    @Order(3)
    void startsTheWorker() {
        worker = new Worker();
        worker.setDaemon(true);
        worker.start();
        worker.ask();
    }

    @Test
    void reusesTheWorker() {
        worker.ask();
        worker.ask();
    }
}
