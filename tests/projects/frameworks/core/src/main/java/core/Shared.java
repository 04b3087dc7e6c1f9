package core;

/** Tested from other modules only. */
public class Shared { // not in the program
    public static int twice(int value) {
        return 2 * value + 1; // ran by jupiter:acrossModules, junit4:acrossModules
    }
}
