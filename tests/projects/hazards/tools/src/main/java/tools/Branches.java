package tools;

/** JaCoCo puts a probe before the jump that javac marks with the line of the else-if. */
public class Branches {
    static int choose(int value) {
        int result = 0; // ran by takesTheFirstBranch, takesTheSecondBranch
        if (value == 1) {
            int local = value + 1; // ran by takesTheFirstBranch
            result = local;
        } else if (value == 2) { // ran by takesTheSecondBranch
            result = 3; // ran by takesTheSecondBranch
        }
        return result; // ran by takesTheFirstBranch, takesTheSecondBranch
    }
}
