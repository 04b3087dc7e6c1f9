package billing.invoices;

import billing.money.Money;
import java.util.List;
import lombok.Builder;
import lombok.Getter;
import lombok.Singular;

@Getter
@Builder
public class Invoice {
    private final String city;
    private final String country;
    @Singular private final List<Item> items;

    public Money net() {
        Money sum = Money.ZERO;
        for (Item item : items) {
            sum = sum.plus(item.amount());
        }
        return sum;
    }

    public Money total() {
        return net().plus(net().percent(Vat.rate(country)));
    }
}
