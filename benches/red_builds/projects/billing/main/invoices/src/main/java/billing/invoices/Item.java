package billing.invoices;

import billing.money.Money;
import billing.money.Terms;
import lombok.Builder;
import lombok.Value;

@Value
@Builder
public class Item {
    String name;
    Money price;

    @Builder.Default
    int quantity = 1;

    public Money amount() {
        Money full = price.times(quantity);
        if (quantity >= Terms.BULK_QUANTITY) {
            return full.percent(100 - Terms.BULK_DISCOUNT);
        }
        return full;
    }
}
