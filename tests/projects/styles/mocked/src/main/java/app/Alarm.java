package app;

public class Alarm {
    int volume() {
        return 3; // ran by isReal
    }

    int ring() {
        return 2 * volume(); // ran by isReal, isPartlyFaked
    }
}
