package inn;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** Alone, one of the later tests throws, and the other fails just as it does when a cot is free. */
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
    void paysForTheCot() {
        assertEquals(15, cot);
    }
}
