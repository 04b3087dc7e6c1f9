package app;

/** Has a namesake in other modules. */
public class Stages {
    static void once() {
        return; // ran by acrossModules, timesOut
    }

    static void constructed() {
        return; // ran by acrossModules, timesOut
    }

    static void onAnotherThread() {
        return; // ran by timesOut
    }

    static void broken() {
        throw new IllegalStateException("no database"); // ran by (class set-up)
    }

    static int row() {
        return 1; // ran by rows[0], rows[1]
    }

    static int add(int value) {
        if (value > 1) { // ran by rows[0], rows[1]
            return 0; // ran by rows[1]
        }
        return value; // ran by rows[0]
    }

    static void old() {
        return; // ran by testOldStyle
    }
}
