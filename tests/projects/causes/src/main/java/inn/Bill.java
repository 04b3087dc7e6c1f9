package inn;

import java.util.ArrayList;
import java.util.List;

public class Bill {
    private final List<String> notes = new ArrayList<>();

    public int room(int nights) {
        return nights * Rates.NIGHT;
    }

    public int cots(int cots) {
        return cots * Rates.COT;
    }

    public int breakfast(int guests, int days) {
        int meals = guests * days;
        int price = meals * 12;
        int discount = price / 10;
        return price - discount;
    }

    public int lateFee(int hours) {
        return hours * 5;
    }

    public int nightsIn(int days) {
        return days;
    }

    public int roundUp(int amount) {
        int rounded = 0;
        while (rounded < amount) {
            rounded += 10;
        }
        return rounded;
    }
}
