package app; // not in the program

public aspect Ground {
    int around(): execution(* Floors.below(..)) {
        int floor = proceed(); // ran by isRaised
        return Math.max(0, floor); // ran by isRaised
    }
}
