package app; // not in the program

public class Floors {
    static int above(int floor) {
        return floor + 1; // ran by isLeftAlone, isCapped
    }

    static int below(int floor) {
        return floor - 1; // ran by isRaised
    }
}
