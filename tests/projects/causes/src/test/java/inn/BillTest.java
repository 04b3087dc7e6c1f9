package inn;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;
import org.mockito.Mockito;

class BillTest {
    private final Bill bill = new Bill();

    @Test
    void breakfastForThree() {
        Guest guest = Mockito.mock(Guest.class);
        Mockito.when(guest.getName()).thenReturn("Ann");
        assertEquals(33, bill.breakfast(guest.getName().length(), 1));
    }

    @Test
    void breakfastCostsSomething() {
        assertTrue(bill.breakfast(2, 1) > 0);
    }

    @Test
    void breakfastForNobody() {
        assertEquals(0, bill.breakfast(0, 1));
    }

    @Test
    void twoCots() {
        assertEquals(30, bill.cots(2));
    }

    @Test
    void aGuestHasAName() {
        assertThrows(NullPointerException.class, () -> new Guest(null));
    }

    @Test
    void checkoutIsAtEleven() throws Exception {
        assertEquals("11", Desk.setting("checkout"));
    }

    @ParameterizedTest
    @CsvFileSource(resources = "/stays.csv")
    void stays(int nights, int price) {
        assertEquals(price, bill.room(nights));
    }

    @Test
    void roundsUp() {
        assertEquals(20, bill.roundUp(11));
    }

    @Test
    void anHourLate() {
        assertEquals(5, bill.lateFee(1));
    }

    @Test
    void threeDaysAreTwoNights() {
        assertEquals(2, bill.nightsIn(3));
    }
}
