package forks;

public class Parts {
    private static final int[] TABLE = {1}; // ran by inOneFork, failsEveryTime, usesAnotherModulesJar

    static int one() {
        return TABLE[0]; // ran by inOneFork, failsEveryTime, usesAnotherModulesJar
    }
}
