package billing.invoices;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class PrinterTest {
    private final Printer printer = new Printer();
    private final Invoice invoice = Invoice.builder().city("Łódź").country("PL").item(InvoiceTest.item(500, 2)).build();

    @Test
    void printsTheAddressInAscii() {
        assertEquals("Lodz, PL", printer.address(invoice));
    }

    @Test
    void printsALine() {
        assertEquals("2 x Pen     10.00", printer.line(invoice.getItems().get(0)));
    }

    @Test
    void printsTheFooter() {
        assertEquals("Total 12.30 EUR", printer.footer(invoice));
    }
}
