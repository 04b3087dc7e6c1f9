package shop;

import java.util.ArrayList;
import java.util.List;

/** A shopping cart. All amounts are in cents. */
public class Cart {
    private final List<Item> items = new ArrayList<>();

    public Cart add(String name, int unitPrice, int quantity) {
        items.add(new Item(name, unitPrice, quantity));
        return this;
    }

    public int subtotal() {
        int sum = 0;
        for (Item item : items) {
            sum += item.price();
        }
        return sum;
    }

    public int total() {
        int subtotal = subtotal();
        return subtotal + Shipping.fee(subtotal);
    }
}
