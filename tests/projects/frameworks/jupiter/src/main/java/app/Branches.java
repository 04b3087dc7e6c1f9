package app;

public class Branches {
    static int choose(int value) {
        int result = 0;
        if (value == 1) {
            int local = value + 1; // ran by takesTheFirstBranch
            result = local;
        } else if (value == 2) { // ran by takesTheSecondBranch
            result = 3; // ran by takesTheSecondBranch
        }
        try {
            result = 6 / (result - 2);
        } catch (ArithmeticException byZero) { // ran by takesTheFirstBranch
            result = 0;
        }
        while (result > 0) {
            if (result-- == 5) {
                break; // ran by takesTheSecondBranch
            }
        }
        return result;
    }
}
