package desk;

import rules.Fines;

public class Desk {
    static int charge(int days) {
        return 10 * Fines.after(days); // ran by early, late
    }
}
