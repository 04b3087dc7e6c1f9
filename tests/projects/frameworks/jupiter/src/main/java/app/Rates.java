package app;

public class Rates {
    static final int TAX;

    static {
        TAX = Defaults.percent() + 1; // ran by loadsFirst, failsLater, readsTheField
    }

    static int tax(int amount) {
        return amount * TAX / 100; // ran by loadsFirst, failsLater
    }

    static class Defaults {
        private static final int[] PERCENT = {19}; // ran by loadsFirst, failsLater, readsTheField

        static int percent() {
            return PERCENT[0]; // ran by loadsFirst, failsLater, readsTheField
        }
    }

    static class Broken {
        static int limit = Integer.parseInt("ten"); // ran by meetsTheBrokenInitialiser, findsItStillBroken

        static int limit() {
            return limit; // ran by none
        }
    }
}
