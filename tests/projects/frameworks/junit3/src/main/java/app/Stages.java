package app;

public class Stages {
    static void each() {
        return; // ran by testPasses, testFails, testThrows
    }

    static int divide(int divisor) {
        return 6 / divisor; // ran by testFails, testThrows
    }
}
