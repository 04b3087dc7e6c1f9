package library;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.time.LocalDate;
import org.junit.jupiter.api.Test;

class LoanTest {
    private final Loan loan = new Loan(LocalDate.of(2026, 3, 1));

    @Test
    void dueAfterThreeWeeks() {
        assertEquals(LocalDate.of(2026, 3, 22), loan.due());
    }

    @Test
    void earlyReturnIsFree() {
        assertEquals(0, loan.fine(LocalDate.of(2026, 3, 10)));
    }

    @Test
    void returnOnTheDueDayIsFree() {
        assertEquals(0, loan.fine(loan.due()));
    }

    @Test
    void renewalAvoidsTheFine() {
        loan.renew();
        assertEquals(0, loan.fine(LocalDate.of(2026, 4, 5)));
    }

    @Test
    void secondRenewalIsRefused() {
        loan.renew();
        assertThrows(IllegalStateException.class, loan::renew);
    }

    @Test
    void threeDaysLate() {
        assertEquals(60, loan.fine(loan.due().plusDays(3)));
    }

    @Test
    void fortyDaysLate() {
        assertEquals(800, loan.fine(loan.due().plusDays(40)));
    }
}
