package rules;

public class Fines {
    public static int after(int days) {
        if (days > 14) {
            return days - 15; // ran by desk:late
        }
        return 0;
    }
}
