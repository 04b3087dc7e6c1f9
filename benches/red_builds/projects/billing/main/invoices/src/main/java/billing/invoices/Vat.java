package billing.invoices;

import java.util.ResourceBundle;

final class Vat {
    private static final ResourceBundle RATES = ResourceBundle.getBundle("vat");

    private Vat() {}

    static int rate(String country) {
        return RATES.containsKey(country) ? Integer.parseInt(RATES.getString(country)) : 0;
    }
}
