package shop;

final class Shipping {
    private static final int FREE_FROM = 5000;
    private static final int FLAT_FEE = 490;

    static int fee(int subtotal) {
        if (subtotal == 0 || subtotal >= FREE_FROM) {
            return 0;
        }
        return FLAT_FEE;
    }
}
