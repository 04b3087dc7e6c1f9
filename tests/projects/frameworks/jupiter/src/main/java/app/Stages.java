package app;

public class Stages {
    static void once() {
        return; // ran by outer, inner, adds[1], adds[2], subtracts[1], subtracts[2], dynamic[1] (made)
    }

    static void constructed() {
        return; // ran by plain, failsWithItsOwnMessage
    }

    static void each() {
        return; // ran by inner
    }

    static void broken() {
        throw new IllegalStateException("no database"); // ran by (class set-up)
    }

    static int add(int value) {
        if (value > 1) { // ran by adds[1], adds[2], subtracts[1], subtracts[2]
            return 0; // ran by adds[2], subtracts[2]
        }
        return value; // ran by adds[1], subtracts[1]
    }

    static void nested() {
        return; // ran by startsALauncher
    }

    static class Refusal extends RuntimeException {
        @Override
        public String getMessage() {
            return "refused";
        }
    }
}
