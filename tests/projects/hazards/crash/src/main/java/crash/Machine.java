package crash;

public class Machine {
    static void prepare() {
        return; // ran by aSurvivor
    }

    static void halt() {
        Runtime.getRuntime().halt(9); // ran by none
    }
}
