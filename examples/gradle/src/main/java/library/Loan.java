package library;

import java.time.LocalDate;
import java.time.Period;

/** A borrowed book. It is due after three weeks, and each late day costs 20 cents, up to 15 euros. */
public class Loan {
    private static final int LOAN_DAYS = 21;
    private static final int CENTS_PER_DAY = 20;
    private static final int MAX_CENTS = 1500;

    private LocalDate due;
    private boolean renewed;

    public Loan(LocalDate borrowed) {
        due = borrowed.plusDays(LOAN_DAYS);
    }

    public LocalDate due() {
        return due;
    }

    public void renew() {
        if (renewed) {
            throw new IllegalStateException("a loan can be renewed once");
        }
        renewed = true;
        due = due.plusDays(LOAN_DAYS);
    }

    public long fine(LocalDate returned) {
        long lateDays = 0;
        if (returned.isAfter(due)) {
            lateDays = Period.between(due, returned).getDays();
        }
        return Math.min(lateDays * CENTS_PER_DAY, MAX_CENTS);
    }
}
