package inn;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** Alone, two of the later tests throw, and the third fails just as it does when a cot is free. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class StayTest {
    private static Integer room;
    private static int cot;

    @Test
    @Order(1)
    void checksIn() {
        room = new Bill().room(1);
        cot = new Bill().cots(1);
    }

    @Test
    void paysForTheRoom() {
        assertEquals(90, room.intValue());
    }

    @Test
    @Order(2)
    void paysForBoth() {
        assertEquals(105, room + cot);
    }

    @Test
    void paysForTheCot() {
        assertEquals(15, cot);
    }
}
