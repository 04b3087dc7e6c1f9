package app;

public class Stages {
    static void once() {
        return; // ran by plain, rows[1], rows[2]
    }

    static void each() {
        return; // ran by plain, rows[1], rows[2]
    }

    static int add(int value) {
        if (value > 1) { // ran by rows[1], rows[2]
            return 0; // ran by rows[2]
        }
        return value; // ran by rows[1]
    }

    static void broken() {
        throw new IllegalStateException("no database"); // ran by connect
    }
}
