package billing.money;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class MoneyTest {
    @Test
    void adds() {
        assertEquals(Money.cents(350), Money.cents(100).plus(Money.cents(250)));
    }

    @Test
    void takesAPercentage() {
        assertEquals(Money.cents(40), Money.cents(200).percent(20));
    }

    @Test
    void formats() {
        assertEquals("12.05", Money.cents(1205).format());
        assertEquals("-0.50", Money.cents(-50).format());
    }
}
