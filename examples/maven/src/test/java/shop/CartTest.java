package shop;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import org.junit.jupiter.api.Test;

class CartTest {
    private final Cart cart = new Cart();

    @Test
    void emptyCartCostsNothing() {
        assertEquals(0, cart.total());
    }

    @Test
    void smallOrderPaysShipping() {
        assertEquals(1690, cart.add("mug", 1200, 1).total());
    }

    @Test
    void largeOrderShipsFree() {
        assertEquals(6000, cart.add("mug", 1200, 5).total());
    }

    @Test
    void itemsAddUp() {
        assertEquals(1498, cart.add("mug", 1200, 1).add("pen", 149, 2).subtotal());
    }

    @Test
    void nineOfAKindGetNoDiscount() {
        assertEquals(1341, cart.add("pen", 149, 9).subtotal());
    }

    @Test
    void quantityMustBePositive() {
        assertThrows(IllegalArgumentException.class, () -> cart.add("pen", 149, 0));
    }

    @Test
    void bulkDiscountOnRoundPrice() {
        assertEquals(1800, cart.add("notebook", 200, 10).subtotal());
    }

    @Test
    void bulkDiscountOnOddPrice() {
        assertEquals(2682, cart.add("pen", 149, 20).subtotal());
    }
}
