package billing.invoices;

import static org.junit.jupiter.api.Assertions.assertEquals;

import billing.money.Money;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;

class InvoiceTest {
    static Item item(long cents, int quantity) {
        return Item.builder().name("Pen").price(Money.cents(cents)).quantity(quantity).build();
    }

    @ParameterizedTest
    @CsvFileSource(resources = "/totals.csv", numLinesToSkip = 1)
    void addsVat(String country, long cents, long total) {
        assertEquals(Money.cents(total), Invoice.builder().country(country).item(item(cents, 1)).build().total());
    }

    @Test
    void sumsItems() {
        assertEquals(Money.cents(700), Invoice.builder().item(item(100, 3)).item(item(200, 2)).build().net());
    }

    @Test
    void discountsBulkOrders() {
        assertEquals(Money.cents(950), item(100, 10).amount());
    }

    @Test
    void quantityIsOneUnlessGiven() {
        assertEquals(Money.cents(80), Item.builder().price(Money.cents(80)).build().amount());
    }
}
