package billing.money;

public final class Terms {
    public static final int BULK_QUANTITY = 10;

    public static final int BULK_DISCOUNT = 5;

    public static String currency = "EUR";

    private Terms() {}
}
