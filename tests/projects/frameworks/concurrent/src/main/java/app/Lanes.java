package app;

public class Lanes {
    static int own(int lane) {
        if (lane == 0) { // ran by left*1000, right*1000
            return 0; // ran by left*1000
        }
        return 1; // ran by right*1000
    }

    static int elsewhere(int lane) {
        if (lane == 0) { // ran by left*5, right*5
            return 0; // ran by left*5
        }
        return 1; // ran by right*5
    }

    static void prepare() {
        return; // ran by left, right
    }
}
