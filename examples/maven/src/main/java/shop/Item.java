package shop;

/** One line of a cart. Ten or more of a kind cost a tenth less. */
class Item {
    private static final int BULK_QUANTITY = 10;

    private final String name;
    private final int unitPrice;
    private final int quantity;

    Item(String name, int unitPrice, int quantity) {
        if (quantity < 1) {
            throw new IllegalArgumentException("no " + name + " to add");
        }
        this.name = name;
        this.unitPrice = unitPrice;
        this.quantity = quantity;
    }

    int price() {
        int price = unitPrice * quantity;
        if (quantity >= BULK_QUANTITY) {
            price -= unitPrice / 10 * quantity;
        }
        return price;
    }

    @Override
    public String toString() {
        return quantity + " x " + name;
    }
}
