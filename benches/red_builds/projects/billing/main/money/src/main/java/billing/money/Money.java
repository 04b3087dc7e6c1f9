package billing.money;

import lombok.Value;

@Value(staticConstructor = "cents")
public class Money {
    public static final Money ZERO = cents(0);

    long cents;

    public Money plus(Money other) {
        return cents(cents + other.cents);
    }

    public Money times(int factor) {
        return cents(cents * factor);
    }

    public Money percent(int rate) {
        return cents((cents * rate + 50) / 100);
    }

    public String format() {
        long units = Math.abs(cents) / 100;
        long rest = Math.abs(cents) % 100;
        return (cents < 0 ? "-" : "") + units + (rest < 10 ? ".0" : ".") + rest;
    }
}
