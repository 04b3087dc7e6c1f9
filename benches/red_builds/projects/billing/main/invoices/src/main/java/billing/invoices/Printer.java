package billing.invoices;

import billing.money.Terms;
import org.apache.commons.lang3.StringUtils;

public class Printer {
    public String address(Invoice invoice) {
        return StringUtils.stripAccents(invoice.getCity()) + ", " + invoice.getCountry();
    }

    public String line(Item item) {
        return item.getQuantity() + " x " + StringUtils.rightPad(item.getName(), 8) + item.amount().format();
    }

    public String footer(Invoice invoice) {
        return "Total " + invoice.total().format() + " " + Terms.currency;
    }
}
